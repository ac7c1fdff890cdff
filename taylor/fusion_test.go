package taylor_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/nettest"
	"github.com/minwidth/minwidth/internal/vector"
	"github.com/minwidth/minwidth/taylor"
)

// reduction is the sum of x with one weight, repeated for each entry.
func reduction(b *graph.Builder, x graph.ID, weight float64) graph.ID {
	n := b.Node(x).Size
	sum := b.Affine(x, graph.Dense(1, n, slices.Repeat([]expr.Const{expr.FromFloat64(weight)}, n)), nil)
	return b.Gather(slices.Repeat(b.Entries(sum), n)...)
}

// assertCovered checks a kernel that the graph's own roundings do not explain.
func assertCovered(t *testing.T, g *graph.Graph, domain *expr.Domain, kernel func(x []float64) []float64) {
	t.Helper()
	rng, seen := rand.New(rand.NewPCG(11, 11)), 0.0
	for range 500 {
		x := nettest.Sample(rng, domain)
		seen = max(seen, nettest.Distance(reference.Run(g, x), kernel(x)))
	}
	bound := allowance(t, g, domain)
	assert.LessOrEqual(t, seen, bound)
	assert.Less(t, bound, 100*seen)
	assert.Less(t, allowanceIn(t, vector.New(vector.Best()), g, domain, taylor.Runtime{Literal: true}), seen)
}

func TestAllowanceCoversAVarianceFromTheMeanSquare(t *testing.T) {
	b := graph.NewBuilder(2)
	centred := b.Arithmetic(expr.OpSub, b.Input(), reduction(b, b.Input(), 0.5))
	variance := reduction(b, b.Operate(expr.Node{Op: expr.OpPowInt, N: 2}, centred), 0.5)
	g := b.Finish(b.Entries(b.Arithmetic(expr.OpDiv, centred, b.Apply(variance, activation.Of(activation.Sqrt))))...)
	assertCovered(t, g, nettest.Domain(t, "[100,100.01]x[102,102.01]"), func(x []float64) []float64 {
		p, q := float32(x[0]), float32(x[1])
		mean := (p + q) / 2
		spread := float32(math.Sqrt(float64((float32(p*p)+float32(q*q))/2 - float32(mean*mean))))
		return []float64{float64((p - mean) / spread), float64((q - mean) / spread)}
	})
}

// The first input is so near 0 that only its shift by the second one rounds.
func TestAllowanceCoversAShiftedSoftmax(t *testing.T) {
	b := graph.NewBuilder(1)
	large := b.Constant(expr.FromInt(65))
	powers := b.Apply(b.Gather(graph.Entry{}, graph.Entry{Node: large}), activation.Of(activation.Exp))
	g := b.Finish(graph.Entry{Node: b.Arithmetic(expr.OpDiv, powers, reduction(b, powers, 1))})
	rng, domain, seen := rand.New(rand.NewPCG(12, 12)), nettest.Domain(t, "[0,0.01]"), 0.0
	for range 500 {
		x := nettest.Sample(rng, domain)
		seen = max(seen, math.Abs(reference.Run(g, x)[0]-math.Exp(float64(float32(x[0])-65))))
	}
	literal := allowanceIn(t, vector.New(vector.Best()), g, domain, taylor.Runtime{Literal: true})
	assert.GreaterOrEqual(t, allowance(t, g, domain)-literal, seen)
}

func TestAllowanceCoversASpelledOutGELU(t *testing.T) {
	for _, c := range []struct {
		kind activation.Kind
		text string
	}{
		{activation.GELU, "%s*x*(%s+erf(x/1.4142))"},
		{activation.GELUTanh, "%s*x*(%s+tanh(0.79788*(x+0.044715*x^3)))"},
	} {
		for _, constants := range [][]any{{"0.500005", "1"}, {"0.5", "1.00001"}} {
			g := formula(t, fmt.Sprintf(c.text, constants...), 1)
			assertCovered(t, g, nettest.Domain(t, "[1.5,1.51]"), func(x []float64) []float64 {
				return []float64{nettest.Formula(activation.Of(c.kind))(x[0])}
			})
		}
	}
}

// A runtime may add a skip connection in the midst of a layer's terms.
func TestAllowanceCoversASumThatIsMergedWithABranch(t *testing.T) {
	b := graph.NewBuilder(8)
	skip := b.Apply(b.Constant(expr.FromInt(1<<24)), activation.Of(activation.ReLU))
	sum := b.Affine(b.Input(), graph.Dense(1, 8, slices.Repeat([]expr.Const{expr.FromInt(1)}, 8)), nil)
	g := b.Finish(graph.Entry{Node: b.Arithmetic(expr.OpAdd, sum, skip)})
	assertCovered(t, g, nettest.Domain(t, "[0.99,0.999]^8"), func(x []float64) []float64 {
		total := float32(1 << 24)
		for _, term := range x {
			total += float32(term)
		}
		return []float64{float64(total)}
	})
}

// A runtime may merge a shift into the layer before it, and then add the shift first.
func TestAllowanceCoversTermsThatCancelBeforeAShift(t *testing.T) {
	net := nettest.Parse(t, "identity 16777216,-16777216,0 | identity 1,0.9")
	domain := nettest.Domain(t, "[1,1]^2")
	merged := allowance(t, net, domain) - allowance(t, nettest.Parse(t, "identity 16777216,-16777216,0"), domain)
	assert.GreaterOrEqual(t, merged, 0.9)
}

// The fused GELU may err by 14v·|z|, which is 28v in the gate of z/2.
func TestAllowanceCoversTheKernelOfAFusedGate(t *testing.T) {
	g, domain := formula(t, "x*erf(x)", 1), nettest.Domain(t, "[1,1]")
	assert.GreaterOrEqual(t, allowance(t, g, domain), 28*0x1p-24)
}
