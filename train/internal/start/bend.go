package start

import "github.com/minwidth/minwidth/activation"

// bend says where an activation is far from linear.
type bend struct {
	at, size float64
	side     float64 // ±1 if the activation is straight and steep on that side, and 0 if it is bounded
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
	if _, exponential := a.Exponential(); exponential {
		return bend{0, 1, 1}
	}
	rate, _ := a.Standard().In.Float64()
	switch {
	case a.Asymptote(+1).Slope.Sign() == 0:
		return bend{0, 1 / rate, 0}
	case a.Kind() == activation.Softplus:
		return bend{0, 2 / min(rate, 4), 1}
	}
	return bend{0, 1, 1}
}
