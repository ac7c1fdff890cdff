package onnx

import (
	"math"
	"strings"

	"github.com/minwidth/minwidth/expr"
)

// operator says how to read one kind of node.
type operator struct {
	apply func(*node) value
	// operands has an x for each input, and a ? for each optional one. A lone * stands for one or more.
	operands   string
	attributes string
	since      int64 // the first opset that has it
}

// operators is filled by init, because If runs other operators.
var operators map[string]operator

func init() {
	const (
		pair    = "axis broadcast"
		linear  = "coefficients intercepts post_transform targets"
		reduces = "axes keepdims noop_with_empty_axes"
	)
	operators = map[string]operator{
		"Gemm":   {(*node).gemm, "xx?", "alpha beta transA transB broadcast", 1},
		"MatMul": {(*node).matMul, "xx", "", 1},
		"Conv":   {(*node).conv, "xx?", "auto_pad dilations group kernel_shape pads strides", 1},

		"Add":   {arithmetic(expr.OpAdd), "xx", pair, 1},
		"Sub":   {arithmetic(expr.OpSub), "xx", pair, 1},
		"Mul":   {arithmetic(expr.OpMul), "xx", pair, 1},
		"Div":   {arithmetic(expr.OpDiv), "xx", pair, 1},
		"Pow":   {(*node).pow, "xx", pair, 1},
		"Neg":   {(*node).neg, "x", "", 1},
		"Sum":   {variadic(expr.OpAdd), "*", "", 1},
		"Min":   {variadic(expr.OpMin), "*", "", 1},
		"Max":   {variadic(expr.OpMax), "*", "", 1},
		"Mean":  {(*node).mean, "*", "", 1},
		"Mod":   {(*node).mod, "xx", "fmod", 10},
		"Floor": {rounded(math.Floor), "x", "", 1},
		"Ceil":  {rounded(math.Ceil), "x", "", 1},
		"Round": {rounded(math.RoundToEven), "x", "", 11},

		"Softplus":    {(*node).softplus, "x", "", 1},
		"LeakyRelu":   {(*node).leakyReLU, "x", "alpha", 1},
		"PRelu":       {(*node).prelu, "xx", "", 1},
		"Elu":         {(*node).elu, "x", "alpha", 1},
		"Celu":        {(*node).celu, "x", "alpha", 12},
		"Selu":        {(*node).selu, "x", "alpha gamma", 1},
		"Gelu":        {(*node).gelu, "x", "approximate", 20},
		"Swish":       {(*node).swish, "x", "alpha", 24},
		"HardSigmoid": {(*node).hardSigmoid, "x", "alpha beta", 1},
		"Clip":        {(*node).clip, "x??", "min max", 1},

		"GreaterOrEqual":  {comparison(false, false), "xx", "", 12},
		"LessOrEqual":     {comparison(true, false), "xx", "", 12},
		"Less":            {comparison(false, true), "xx", pair, 1},
		"Greater":         {comparison(true, true), "xx", pair, 1},
		"Equal":           {(*node).equal, "xx", pair, 1},
		"Not":             {(*node).not, "x", "", 1},
		"And":             {(*node).and, "xx", pair, 1},
		"Or":              {(*node).or, "xx", pair, 1},
		"Xor":             {(*node).xor, "xx", pair, 1},
		"Where":           {(*node).where, "xxx", "", 9},
		"If":              {(*node).branch, "x", "then_branch else_branch", 1},
		"IsNaN":           {(*node).isNaN, "x", "", 9},
		"Sign":            {(*node).sign, "x", "", 9},
		"Shrink":          {(*node).shrink, "x", "bias lambd", 9},
		"ThresholdedRelu": {(*node).thresholdedReLU, "x", "alpha", 10},

		"ReduceSum":       {reduction((*node).totals), "x?", reduces, 1},
		"ReduceMean":      {reduction((*node).means), "x?", reduces, 1},
		"ReduceL1":        {reduction((*node).absoluteSums), "x?", reduces, 1},
		"ReduceL2":        {reduction((*node).lengths), "x?", reduces, 1},
		"ReduceSumSquare": {reduction((*node).squareSums), "x?", reduces, 1},
		"ReduceLogSum":    {reduction((*node).logSums), "x?", reduces, 1},
		"ReduceLogSumExp": {reduction((*node).logSumExps), "x?", reduces, 1},
		"ReduceProd":      {reduction(pairwise(expr.OpMul)), "x?", reduces, 1},
		"ReduceMin":       {reduction(pairwise(expr.OpMin)), "x?", reduces, 1},
		"ReduceMax":       {reduction(pairwise(expr.OpMax)), "x?", reduces, 1},
		"Einsum":          {(*node).einsum, "*", "equation", 12},
		"CumSum":          {(*node).cumSum, "xx", "exclusive reverse", 11},

		"Softmax":               {(*node).softmax, "x", "axis", 1},
		"LogSoftmax":            {(*node).logSoftmax, "x", "axis", 1},
		"BatchNormalization":    {(*node).batchNormalization, "xxxxx", "epsilon momentum spatial is_test training_mode", 1},
		"LayerNormalization":    {(*node).layerNormalization, "xx?", "axis epsilon stash_type", 17},
		"RMSNormalization":      {(*node).rmsNormalization, "xx", "axis epsilon stash_type", 23},
		"InstanceNormalization": {(*node).instanceNormalization, "xxx", "epsilon", 1},
		"GroupNormalization":    {(*node).groupNormalization, "xxx", "epsilon num_groups stash_type", 21},
		"LpNormalization":       {(*node).lpNormalization, "x", "axis p", 1},

		"Identity":  {(*node).identity, "x", "", 1},
		"Dropout":   {(*node).dropout, "x??", "is_test ratio seed", 1},
		"Cast":      {(*node).cast, "x", "to saturate round_mode", 1},
		"CastLike":  {(*node).castLike, "xx", "saturate round_mode", 15},
		"Flatten":   {(*node).flatten, "x", "axis", 1},
		"Reshape":   {(*node).reshape, "x?", "shape allowzero", 1},
		"Squeeze":   {(*node).squeeze, "x?", "axes", 1},
		"Unsqueeze": {(*node).unsqueeze, "x?", "axes", 1},
		"Transpose": {(*node).transpose, "x", "perm", 1},
		"Expand":    {(*node).expand, "xx", "", 8},

		"Slice":           {(*node).slice, "x????", "starts ends axes", 1},
		"Split":           {(*node).split, "x?", "axis split num_outputs", 2},
		"Concat":          {(*node).concat, "*", "axis", 1},
		"Gather":          {(*node).gather, "xx", "axis", 1},
		"GatherElements":  {(*node).gatherElements, "xx", "axis", 11},
		"GatherND":        {(*node).gatherND, "xx", "batch_dims", 11},
		"ScatterElements": {(*node).scatterElements, "xxx", "axis reduction", 11},
		"ScatterND":       {(*node).scatterND, "xxx", "reduction", 11},
		"Tile":            {(*node).tile, "xx", "", 6},
		"Pad":             {(*node).pad, "x???", "mode pads value", 2},
		"Trilu":           {(*node).trilu, "x?", "upper", 14},

		"Constant":        {(*node).constant, "", "value value_float value_floats value_int value_ints", 1},
		"ConstantOfShape": {(*node).constantOfShape, "x", "value", 9},
		"Shape":           {(*node).shapeOf, "x", "start end", 1},
		"Size":            {(*node).sizeOf, "x", "", 1},
		"Range":           {(*node).sequence, "xxx", "", 11},

		"ai.onnx.ml.Scaler":                {(*node).scaler, "x", "offset scale", 0},
		"ai.onnx.ml.LinearRegressor":       {(*node).linearRegressor, "x", linear, 0},
		"ai.onnx.ml.ArrayFeatureExtractor": {(*node).arrayFeatureExtractor, "xx", "", 0},
	}
	for name, f := range plainFunctions {
		operators[name] = operator{func(n *node) value { return n.activated(f.kind) }, "x", "", f.since}
	}
}

// refusedFamilies name operators that are not read, by parts of their names. The first match counts.
var refusedFamilies = []struct{ parts, reason string }{
	{"Quantize Dequantize QLinear Integer NBits", "it is a quantised operator; export the model in floating point"},
	{"Conv Pool", "it is a real convolution or pooling; export a model without them"},
	{"LSTM GRU RNN Loop Scan", "it is a recurrence or a loop; export the model with its steps unrolled"},
	{"Random Bernoulli Multinomial", "it draws random numbers; export the model for inference"},
	{"ArgMax ArgMin TopK Hardmax Classifier ZipMap", "it picks a class or an index; export the scores alone"},
	{"TreeEnsemble SVM", "it is a tree ensemble or a support vector machine, and no network"},
}

func whyUnsupported(name string) string {
	for _, family := range refusedFamilies {
		for part := range strings.FieldsSeq(family.parts) {
			if strings.Contains(name, part) {
				return family.reason
			}
		}
	}
	return "the operator is not supported; docs/onnx.md lists those that are"
}
