package start

import "github.com/minwidth/minwidth/activation"

// bend says where an activation is far from linear.
type bend struct {
	at, size float64
	side     float64 // ±1 if the activation is straight and steep on that side, and 0 if it saturates on both
}

func bendOf(a activation.Activation) bend {
	if low, high, ok := a.Clamp(); ok && (low != nil || high != nil) {
		if low == nil {
			at, _ := high.Float64()
			return bend{at, 1, -1}
		}
		lo, _ := low.Float64()
		if high == nil {
			return bend{lo, 1, 1}
		}
		hi, _ := high.Float64()
		return bend{(lo + hi) / 2, (hi - lo) / 2, 0}
	}
	switch a.Kind() {
	case activation.Tanh:
		return bend{0, 1, 0}
	case activation.Sigmoid:
		return bend{0, 2, 0}
	case activation.Softplus:
		beta, _ := a.Params()[0].Float64()
		return bend{0, 2 / min(beta, 4), 1}
	case activation.Identity, activation.ReLU, activation.LeakyReLU, activation.ELU, activation.CELU, activation.SELU,
		activation.HardTanh, activation.ReLU6, activation.Clip, activation.GELU, activation.GELUTanh:
	}
	return bend{0, 1, 1}
}
