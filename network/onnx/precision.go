package onnx

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/network/onnx/internal/onnxpb"
)

// floatTypes goes from the most precise to the least.
var floatTypes = []floatType{
	{onnxpb.TensorProto_DOUBLE, "float64", 64},
	{onnxpb.TensorProto_FLOAT, "float32", 32},
	{onnxpb.TensorProto_FLOAT16, "float16", 16},
	{onnxpb.TensorProto_BFLOAT16, "bfloat16", 16},
}

type floatType struct {
	kind dataType
	name string
	bits int
}

// floatIndex returns the place of kind in floatTypes, or -1.
func floatIndex(kind dataType) int {
	return slices.IndexFunc(floatTypes, func(t floatType) bool { return t.kind == kind })
}

func isFloat(kind dataType) bool { return floatIndex(kind) >= 0 }

// precision gathers what the layers cannot show about a run of the file.
type precision struct {
	coarsest  int // in floatTypes
	uncovered string
	roundings int // by which a run may miss a folded constant
}

// use notes the type of a tensor that takes part in the computation.
func (p *precision) use(kind dataType) { p.coarsest = max(p.coarsest, floatIndex(kind)) }

func (p *precision) source() graph.Source {
	t := floatTypes[p.coarsest]
	if t.bits < 32 {
		return graph.Source{Type: t.name, Uncovered: "it computes in " + t.name + "; export the model in float32"}
	}
	return graph.Source{Type: t.name, Uncovered: p.uncovered, Roundings: p.roundings}
}

// leaveUncovered notes that the node may err in float32 by more than its layers do.
func (n *node) leaveUncovered(why string) {
	message := fmt.Sprintf("%s: %s; fold its constants into the weights", n, why)
	n.precision.uncovered = cmp.Or(n.precision.uncovered, message)
}

// allowRoundings notes that the node uses a folded constant, which a run may miss by that much.
func (n *node) allowRoundings(roundings float64) {
	const most = 1 << 12
	if roundings > most {
		n.leaveUncovered("its weights are computed from constants, with no useful bound on the rounding")
	} else {
		n.precision.roundings = max(n.precision.roundings, int(roundings))
	}
}

const (
	leastNormal = 0x1p-126
	// leastVariance is a sum that flushing one of its terms changes by far less than a rounding.
	leastVariance = 0x1p-90
)

func isSubnormal(x float64) bool { return x != 0 && math.Abs(x) < leastNormal }
