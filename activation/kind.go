package activation

// Kind is an activation without its parameters.
type Kind int

// The kinds; the package comment gives their formulas.
const (
	Identity Kind = iota
	ReLU
	LeakyReLU
	ELU
	CELU
	SELU
	Softplus
	HardTanh
	ReLU6
	Clip
	Tanh
	Sigmoid
	GELU
	GELUTanh
)

// descriptor says how a kind is written.
type descriptor struct {
	name     string
	params   int
	positive bool   // the parameters must be positive
	standard string // the parameters that the bare name stands for, if any
	example  string // parameters to show in an error
}

var descriptors = [...]descriptor{
	Identity:  {name: "identity"},
	ReLU:      {name: "relu"},
	LeakyReLU: {name: "leakyrelu", params: 1, example: "0.1"},
	ELU:       {name: "elu", params: 1, positive: true, standard: "1", example: "1"},
	CELU:      {name: "celu", params: 1, positive: true, standard: "1", example: "1"},
	SELU: {
		name: "selu", params: 2, positive: true, example: "1.05,1.67",
		standard: "1.0507009873554804934193349852946,1.6732632423543772848170429916717",
	},
	Softplus: {name: "softplus", params: 1, positive: true, standard: "1", example: "1"},
	HardTanh: {name: "hardtanh"},
	ReLU6:    {name: "relu6"},
	Clip:     {name: "clip", params: 2, example: "0,inf"},
	Tanh:     {name: "tanh"},
	Sigmoid:  {name: "sigmoid"},
	GELU:     {name: "gelu"},
	GELUTanh: {name: "gelu:tanh"},
}

// String returns the name of the kind, such as "elu".
func (k Kind) String() string { return descriptors[k].name }

// Names returns the name of every kind.
func Names() []string {
	names := make([]string, len(descriptors))
	for kind := range descriptors {
		names[kind] = descriptors[kind].name
	}
	return names
}
