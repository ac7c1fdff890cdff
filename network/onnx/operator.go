package onnx

// operator says how to read one kind of node.
type operator struct {
	apply func(*node) (value, error)
	// operands has a letter for each input: c is a constant and ? an optional one; x and a may
	// depend on the graph's input, and one x must. A lone * stands for any number of constants.
	operands   string
	attributes string
	since      int64 // the first opset that has it
}

// operatorNamed returns the zero operator for an unsupported one.
func operatorNamed(name string) operator {
	switch name {
	case "Gemm":
		return operator{(*node).gemm, "xx?", "alpha beta transA transB broadcast", 1}
	case "MatMul":
		return operator{(*node).matMul, "xx", "", 1}
	case "Conv":
		return operator{(*node).conv, "xc?", "auto_pad dilations group kernel_shape pads strides", 1}

	case "Add", "Sub", "Mul", "Div":
		return operator{(*node).arithmetic, "xx", "axis broadcast", 1}
	case "Neg":
		return operator{(*node).neg, "x", "", 1}
	case "ai.onnx.ml.Scaler":
		return operator{(*node).scaler, "x", "offset scale", 1}
	case "BatchNormalization":
		return operator{(*node).batchNormalization, "xcccc", "epsilon momentum spatial is_test training_mode", 1}

	case "Relu", "Tanh", "Sigmoid", "Softplus", "Softsign":
		return operator{(*node).activation, "x", "", 1}
	case "Sin":
		return operator{(*node).activation, "x", "", 7}
	case "HardSwish":
		return operator{(*node).activation, "x", "", 14}
	case "Mish":
		return operator{(*node).activation, "x", "", 18}
	case "LeakyRelu", "Elu":
		return operator{(*node).activation, "x", "alpha", 1}
	case "Celu":
		return operator{(*node).activation, "x", "alpha", 12}
	case "Selu":
		return operator{(*node).activation, "x", "alpha gamma", 1}
	case "Gelu":
		return operator{(*node).activation, "x", "approximate", 20}
	case "HardSigmoid":
		return operator{(*node).hardSigmoid, "x", "alpha beta", 1}
	case "Clip":
		return operator{(*node).clip, "x??", "min max", 1}
	case "Min", "Max":
		return operator{(*node).extreme, "xx", "", 1}
	case "PRelu":
		return operator{(*node).prelu, "xc", "", 1}
	case "Where":
		return operator{(*node).where, "cxx", "", 9}
	case "Erf":
		return operator{(*node).erf, "x", "", 9}

	case "Identity":
		return operator{(*node).identity, "a", "", 1}
	case "Dropout":
		return operator{(*node).dropout, "a??", "is_test ratio seed", 1}
	case "Cast":
		return operator{(*node).cast, "a", "to saturate round_mode", 1}
	case "Flatten":
		return operator{(*node).flatten, "a", "axis", 1}
	case "Reshape":
		return operator{(*node).reshape, "a?", "shape allowzero", 1}
	case "Squeeze":
		return operator{(*node).squeeze, "a?", "axes", 1}
	case "Unsqueeze":
		return operator{(*node).unsqueeze, "a?", "axes", 1}
	case "Transpose":
		return operator{(*node).transpose, "a", "perm", 1}

	case "Constant":
		return operator{(*node).constant, "", "value value_float value_floats value_int value_ints", 1}
	case "Shape":
		return operator{(*node).shapeOf, "a", "start end", 1}
	case "Gather":
		return operator{(*node).gather, "cc", "axis", 1}
	case "Concat":
		return operator{(*node).concat, "*", "axis", 1}
	}
	return operator{}
}
