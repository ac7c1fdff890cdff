package defined_test

import (
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/nettest"
	"github.com/minwidth/minwidth/internal/proof/defined"
	"github.com/minwidth/minwidth/internal/vector"
	"github.com/minwidth/minwidth/taylor"
)

// sketch builds graphs of two inputs from formulas in x, y and one more value z.
type sketch struct {
	*testing.T
	*graph.Builder
}

func newSketch(t *testing.T) sketch { return sketch{t, graph.NewBuilder(2)} }

func (s sketch) of(formula string, z graph.ID) graph.ID {
	p, err := expr.ParseFormula(formula, 3)
	require.NoError(s, err)
	arguments := s.Gather(graph.Entry{}, graph.Entry{Index: 1}, graph.Entry{Node: z})
	return s.Gather(s.Program(p, arguments)...)
}

func (s sketch) formula(text string) graph.ID { return s.of(text, 0) }

func (s sketch) dense(x graph.ID, rows int, weight func(i, j int) float64) graph.ID {
	matrix := graph.Sparse(rows, s.Node(x).Size, func(i, j int) expr.Const { return expr.FromFloat64(weight(i, j)) })
	return s.Affine(x, matrix.AsDense(), nil)
}

// small is Σ tanh(w·x) - tanh(w·x·1.001) over 16 directions w of length at most √2. It lies in
// ±16·0.001·max(u·sech²u) ⊂ ±0.0072 and is 0 at the origin, but plain intervals give it a radius above 5.
func (s sketch) small() graph.ID {
	hidden := s.dense(0, 32, func(i, j int) float64 {
		return float64((i/2*(3+2*j))%16-7) / 8 * (1 + 0.001*float64(i%2))
	})
	hidden = s.Apply(hidden, activation.Of(activation.Tanh))
	return s.dense(hidden, 1, func(_, j int) float64 { return float64(1 - 2*(j%2)) })
}

func square(t *testing.T) *expr.Domain {
	domain, err := expr.ParseDomain("[-1,1]^2")
	require.NoError(t, err)
	return domain
}

func (s sketch) check(result graph.ID) error {
	return defined.Network(s.Context(), vector.New(vector.Best()), s.Finish(s.Entries(result)...), square(s.T))
}

func (s sketch) requireUndefined(result graph.ID, message string) {
	var undefined *defined.UndefinedError
	require.ErrorAs(s, s.check(result), &undefined)
	assert.ErrorContains(s, undefined, message)
	if !undefined.Approximate {
		values, err := s.Finish(graph.Entry{Node: result}).ValuesAt(s.Context(), undefined.Point, 256)
		require.NoError(s, err)
		assert.False(s, values[0].Enclosure.Defined())
	}
}

func TestLayerNormAndSoftmaxNeedNoSearch(t *testing.T) {
	s := newSketch(t)
	x := s.dense(0, 8, func(i, j int) float64 { return float64(100 * (i - 3*j)) })
	total := func(v graph.ID) graph.ID { return s.dense(v, 8, func(_, _ int) float64 { return 1 }) }
	epsilon := s.Constant(slices.Repeat([]expr.Const{expr.FromFloat64(1e-300)}, 8)...)
	variance := s.Arithmetic(expr.OpAdd, total(s.Arithmetic(expr.OpMul, x, x)), epsilon)
	normed := s.Arithmetic(expr.OpDiv, x, s.Apply(variance, activation.Of(activation.Sqrt)))
	powers := s.Apply(normed, activation.Of(activation.Exp))
	logs := s.Apply(s.Arithmetic(expr.OpDiv, powers, total(powers)), activation.Of(activation.Log))
	// Any use of this arithmetic would panic.
	assert.NoError(t, defined.Network[float64](t.Context(), nil, s.Finish(s.Entries(logs)...), square(t)))
}

func TestAnOperandThatIsANetwork(t *testing.T) {
	s := newSketch(t)
	z := s.small()
	for _, formula := range []string{"log(z+0.008)", "1/(z-0.008)", "asin(100*z)", "(z+0.008)^x", "tan(200*z)"} {
		assert.NoError(t, s.check(s.of(formula, z)), formula)
	}
	g := s.Finish(graph.Entry{Node: s.of("log(z+0.05)", z)})
	assert.NoError(t, defined.Network[big.Float](t.Context(), taylor.NewBig(64), g, square(t)))

	s.requireUndefined(s.of("log(z)", z), "the network is undefined at")
	s.requireUndefined(s.of("1/(z-0.0001)", z), "the quotient at node")
	s.requireUndefined(s.of("sqrt(z+(x-0.71)^2+(y-0.13)^2-0.008)", z), "sqrt at node")
}

func TestTheMessageNamesTheNode(t *testing.T) {
	s := newSketch(t)
	log := []activation.Activation{activation.Of(activation.Log)}
	result := s.Add(graph.Node{Kind: graph.Apply, Size: 2, Operands: []graph.ID{0}, Functions: log, Name: "/head/Log"})
	s.requireUndefined(result, `log at node "/head/Log" needs a positive argument`)
}

func TestOnlyWhatIsNeededMustBeDefined(t *testing.T) {
	s := newSketch(t)
	choose := func(test, then, otherwise string) graph.ID {
		return s.Choose(s.formula(test), s.formula(then), s.formula(otherwise))
	}
	assert.NoError(t, s.check(choose("x", "sqrt(x)", "log(-x)")))
	assert.NoError(t, s.check(choose("x*y-0.1", "log(x*y)", "1/(x*y-0.1)")))
	s.requireUndefined(choose("x", "log(x)", "0"), "x = 0")
	s.requireUndefined(choose("x", "0", "sqrt(x)"), "sqrt(x)")
	s.requireUndefined(choose("log(x)", "1", "1"), "log(x)")
	s.requireUndefined(s.Arithmetic(expr.OpAdd, choose("x", "sqrt(x)", "0"), s.formula("sqrt(x)")), "sqrt(x)")

	// A jump across 0 is no root, and the value of a choice is that of the branch taken.
	assert.NoError(t, s.check(s.of("1/z", choose("x", "1", "-1"))))
	s.requireUndefined(s.of("log(z)", choose("x", "sqrt(x)+1", "-1")), "log at node")

	both := s.Gather(graph.Entry{Node: s.formula("log(x)")}, graph.Entry{Node: s.formula("y")})
	assert.NoError(t, s.check(s.dense(both, 1, func(_, j int) float64 { return float64(j) })))
	s.requireUndefined(s.dense(both, 1, func(_, j int) float64 { return float64(1 - j) }), "log(x)")
}

func TestConditionsCutTheDomain(t *testing.T) {
	s := newSketch(t)
	z := s.small()
	check := func(goal string, constraint graph.Condition, outputs ...string) error {
		var results []graph.Entry
		for _, formula := range append(outputs, goal) {
			results = append(results, graph.Entry{Node: s.of(formula, z)})
		}
		return defined.Problem(t.Context(), vector.New(vector.Best()), &graph.Problem{
			Graph: s.Finish(results...), Goal: graph.Condition{Output: len(outputs)},
			Constraints: []graph.Condition{constraint}, Sides: square(t).Sides,
		})
	}
	first, second := graph.Condition{Strict: true}, graph.Condition{Output: 1, Strict: true}
	assert.NoError(t, check("1/x", graph.AnyOf(first, second), "x", "-x"))
	assert.NoError(t, check("1", graph.AllOf(first, second), "-x", "log(x)"))
	assert.NoError(t, check("log(z)", first, "0.001-z"))
	assert.NoError(t, check("log(z)", first, "-z"))
	var undefined *defined.UndefinedError
	assert.ErrorAs(t, check("1/x", graph.AnyOf(first, second.Not()), "x", "x"), &undefined)
	assert.ErrorAs(t, check("log(x)", graph.AnyOf(first, second), "-x", "y"), &undefined)
	require.ErrorAs(t, check("1", graph.AllOf(second, first), "-x", "log(x)"), &undefined)
	assert.True(t, undefined.InConstraint)
}

func TestRandomGraphsAgreeWithSamples(t *testing.T) {
	random, proved, refused := rand.New(rand.NewPCG(3, 4)), 0, 0
	for range 40 {
		s := newSketch(t)
		z := s.Gather(s.Call(nettest.RandomGraph(random, 2, 1, 5, true), 0)...)
		result := s.of([]string{"log(z+0.3)", "sqrt(0.3-z)"}[random.IntN(2)], z)
		if s.check(result) != nil {
			s.requireUndefined(result, "the network")
			refused++
			continue
		}
		proved++
		for range 30 {
			point := []expr.Const{expr.FromFloat64(2*random.Float64() - 1), expr.FromFloat64(2*random.Float64() - 1)}
			values, err := s.Finish(graph.Entry{Node: result}).ValuesAt(t.Context(), point, 128)
			require.NoError(t, err)
			require.True(t, values[0].Enclosure.Defined())
		}
	}
	assert.Positive(t, min(proved, refused))
}

// At y = 0 the function is x, so its slope is 1. That is 2 wherever y > |x|, and the domain shows only that side of each kink.
func TestADerivativeAlongAFlatSideHasBothSidesOfAKink(t *testing.T) {
	s := newSketch(t)
	slope, err := s.Derivative(0, graph.Entry{Node: s.formula("relu(x+y)-relu(y-x)")})
	require.NoError(t, err)
	g := s.Finish(graph.Entry{Node: s.of("sqrt(z-1.5)", s.Gather(slope...))})
	for _, text := range []string{"[0,0]x[0,1]", "[0,1]^2 where x<=0"} {
		domain, err := expr.ParseDomain(text)
		require.NoError(t, err)
		assert.Error(t, defined.Network(t.Context(), vector.New(vector.Best()), g, domain), text)
	}
}

// The slope at 0 is -1. Both minima are 0 on the domain, and without them each neuron only touches its kink.
func TestAConstraintDoesNotHideASideOfAKink(t *testing.T) {
	s := newSketch(t)
	slope, err := s.Derivative(0, graph.Entry{Node: s.formula("relu(-x^2-min(x+x^3,0))-relu(-x^2-min(-x-x^3,0))")})
	require.NoError(t, err)
	g := s.Finish(graph.Entry{Node: s.of("sqrt(z+0.5)", s.Gather(slope...))})
	domain := nettest.Domain(t, "[-1,1]^2 where x+x^3=0")
	assert.Error(t, defined.Network(t.Context(), vector.New(vector.Best()), g, domain))
}

// On the domain the two neurons have the same sum. Beside the origin only one is active, so their slopes differ by 1.
func TestSlopesOfNeuronsThatAgreeOnTheDomainDoNotCancel(t *testing.T) {
	s := newSketch(t)
	var slopes []graph.Entry
	for _, formula := range []string{"relu(x+y)", "-relu(y-x)"} {
		slope, err := s.Derivative(0, graph.Entry{Node: s.formula(formula)})
		require.NoError(t, err)
		slopes = append(slopes, slope...)
	}
	gap := s.Arithmetic(expr.OpSub, s.Gather(slopes[0]), s.Gather(slopes[1]))
	g := s.Finish(graph.Entry{Node: s.of("sqrt(0.5-z^2)", gap)})
	assert.Error(t, defined.Network(t.Context(), vector.New(vector.Best()), g, nettest.Domain(t, "[0,0]x[-1,1]")))
}

func TestATableEndsWithItsGrid(t *testing.T) {
	ends := []*big.Rat{big.NewRat(-1, 1), big.NewRat(1, 1)}
	table, err := expr.NewTable("table", ends, nil, ends)
	require.NoError(t, err)
	s := newSketch(t)
	lookUp := func(argument string) graph.ID {
		x := s.formula(argument)
		return s.Operate(expr.Node{Op: expr.OpLookup, N: expr.TableValue, Table: table}, x, x)
	}
	require.NoError(t, s.check(lookUp("x")))
	s.requireUndefined(lookUp("x+0.01"), "a point of its grid")
	s.requireUndefined(lookUp("x-0.01"), "a point of its grid")
}
