// Package activation describes functions of one variable: the activations of a network, the
// elementary functions, and their derivatives.
//
// An [Activation] is one function with exact rational parameters, written as
// name or name:parameters.
//
//	identity           x
//	relu               max(x, 0)
//	leakyrelu:B        x for x >= 0, and B*x below
//	elu:B              x for x >= 0, and B*(exp(x) - 1) below
//	celu:B             x for x >= 0, and B*(exp(x/B) - 1) below
//	selu:LAMBDA,B      LAMBDA times elu:B
//	softplus:B         log(1 + exp(B*x)) / B
//	hardtanh, relu6    clip:-1,1 and clip:0,6
//	clip:LOW,HIGH      min(max(x, LOW), HIGH); an end may be infinite
//	tanh, sigmoid      tanh(x) and 1 / (1 + exp(-x))
//	gelu               x*Φ(x), where Φ is the standard normal distribution function
//	gelu:tanh          x*(1 + tanh(sqrt(2/π)*(x + 0.044715*x^3))) / 2
//	silu, mish         x*sigmoid(x) and x*tanh(softplus(x))
//	hardswish          x*relu6(x + 3) / 6
//	softsign, sin      x / (1 + |x|) and sin(x)
//
// [Parse] reads those. [ParseFunction] also reads the [ElementaryNames], such as log, whose
// [Activation.Domain] may be less than the line, and what [Activation.Derivative] returns.
//
// [Activation.Enclose] bounds the function on an interval and [Activation.At]
// gives its rational values. For proofs on a half-line, [Activation.Asymptote]
// gives the line that it approaches and [Activation.Residual] bounds the gap.
//
// All but a few primitives are spelled as a [Formula] in others, so that any method which knows
// the primitives can [Evaluate] the rest. Each function is declared in one file, with all that is
// known about it.
//
// The rationals that this package returns are shared: do not modify them.
package activation
