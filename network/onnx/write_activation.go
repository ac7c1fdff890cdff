package onnx

import (
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/network/onnx/internal/onnxpb"
)

// activations applies one function to x, or one to each neuron. Where those differ, each operator is
// applied to all the neurons, and Where picks the results.
// A softplus:β is Softplus between a Mul and a Div by β.
func (w *writer) activations(functions []activation.Activation, x string) string {
	count := len(functions)
	sharpness, slopes := slices.Repeat([]float32{1}, count), slices.Repeat([]float32{1}, count)
	var distinct []activation.Activation
	masks := map[string][]byte{}
	for i, a := range functions {
		switch {
		case a.Kind() == activation.Softplus:
			sharpness[i], a = w.positive(a, 0), known(activation.Softplus, big.NewRat(1, 1))
		case a.Kind() == activation.Identity:
			continue
		case count > 1 && a.Kind() == activation.ReLU:
			slopes[i] = 0
			continue
		case count > 1 && a.Kind() == activation.LeakyReLU:
			slopes[i] = w.parameter(a.Params()[0])
			continue
		}
		name := a.String()
		if masks[name] == nil {
			distinct, masks[name] = append(distinct, a), make([]byte, count)
		}
		masks[name][i] = 1
	}
	x = w.unless(1, "Mul", x, sharpness)
	y := w.unless(1, "PRelu", x, slopes)
	for _, a := range distinct {
		if z, mask := w.activation(a, x), masks[a.String()]; all(mask, 1) {
			y = z
		} else {
			y = w.node("Where", w.initializer(onnxpb.TensorProto_BOOL, mask, count), z, y)
		}
	}
	return w.unless(1, "Div", y, sharpness)
}

func (w *writer) activation(a activation.Activation, x string) (y string) {
	set := func(name string, value float32) {
		w.set(&onnxpb.AttributeProto{Name: &name, Type: floatAttribute.Enum(), F: &value})
	}
	for name, f := range plainFunctions {
		if f.kind == a.Kind() {
			w.needOpset(f.since)
			return w.node(name, x)
		}
	}
	switch a.Kind() {
	case activation.Softplus:
		y = w.node("Softplus", x)
	case activation.SiLU: // as PyTorch writes it: few runtimes have opset 24's Swish
		y = w.node("Mul", x, w.node("Sigmoid", x))
	case activation.LeakyReLU:
		y = w.node("LeakyRelu", x)
		set("alpha", w.parameter(a.Params()[0]))
	case activation.ELU:
		y = w.node("Elu", x)
		set("alpha", w.parameter(a.Params()[0]))
	case activation.CELU:
		y = w.node("Celu", x)
		set("alpha", w.positive(a, 0))
	case activation.SELU:
		y = w.node("Selu", x)
		set("gamma", w.positive(a, 0))
		set("alpha", w.positive(a, 1))
	case activation.GELU, activation.GELUTanh:
		y = w.node("Gelu", x)
		w.needOpset(20)
		if a.Kind() == activation.GELUTanh {
			w.set(&onnxpb.AttributeProto{Name: new("approximate"), Type: onnxpb.AttributeProto_STRING.Enum(), S: []byte("tanh")})
		}
	case activation.Identity, activation.HardTanh, activation.ReLU6, activation.Clip:
		low, high, _ := a.Clamp()
		y = w.node("Clip", x, w.bound(low), w.bound(high))
	default:
		fail(errNoOperator(a))
	}
	return y
}

// needOpset raises the file's opset, and with it the version of the format.
func (w *writer) needOpset(opset int64) {
	w.opset = max(w.opset, opset)
	switch {
	case w.opset >= 19:
		w.irVersion = 9
	case w.opset >= 15:
		w.irVersion = 8
	}
}

func (w *writer) parameter(p *big.Rat) float32 { return w.round(expr.FromRat(p))[0] }

// positive rounds a parameter that must not vanish.
func (w *writer) positive(a activation.Activation, index int) float32 {
	p := w.parameter(a.Params()[index])
	if p == 0 {
		refuse("a parameter of %s rounds to 0 in float32; write a .json file instead", a.Kind())
	}
	return p
}

// bound returns the operand for an end of a clip, which is absent if that end is infinite.
func (w *writer) bound(end *big.Rat) string {
	if end == nil {
		return ""
	}
	return w.floats([]float32{w.parameter(end)})
}
