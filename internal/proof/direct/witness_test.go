package direct_test

import (
	"math/big"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/nettest"
	"github.com/minwidth/minwidth/internal/proof/direct"
)

// onSquare returns the problem that a formula is at most 0, on [-1,1]² cut by a constraint.
func onSquare(t *testing.T, formula, where string) *graph.Problem {
	t.Helper()
	domain, err := expr.ParseDomain("[-1,1]^2 where " + where)
	require.NoError(t, err)
	return graph.Greatest(graph.FromProgram(nettest.Target(t, formula, 2)), domain)
}

// pointOf returns nil for an empty text.
func pointOf(t *testing.T, text string) []expr.Const {
	t.Helper()
	if text == "" {
		return nil
	}
	point, err := expr.ParsePoint(text)
	require.NoError(t, err)
	return point
}

func wholeSquare(p *graph.Problem) direct.Cell {
	zero, one := new(big.Float), big.NewFloat(1)
	return direct.Cell{Sides: p.Sides, Place: []*big.Float{zero, zero, one, one}}
}

func TestAWitnessLiesInTheDomain(t *testing.T) {
	for _, c := range []struct {
		where, point, end string
		inside            bool
	}{
		{"y<=0", "0,0", "", true},
		{"y<0", "0,0", "", false},
		{"y<=0", "2,0", "", false},
		{"sqrt(y)<=1", "0,-0.5", "", false},
		{"y^2=0.5", "0,0.7", "0,0.8", true},
		{"y^2=0.5", "0,0.7", "", false},
		{"y^2=0.5", "0,0.8", "0,0.9", false},
		{"y^2=2", "0,1", "0,2", false},
		{"y^2=2", "0,2", "0,1", false},
		{"y^2=0.5, y<=0.705", "0,0.7", "0,0.8", false},
		{"y^2=0.5, y>=0.9", "0,0.7", "0,0.8", false},
		{"y^2<=0.5, y^2>0.5", "0,0.7", "0,0.8", false},
		{"y^3=0", "-1,-0.1", "-1,0.1", true},
		// A jump is no change of sign.
		{"1/y=0", "-1,-0.1", "-1,0.1", false},
		{"atan2(y,x)=0", "-1,-0.1", "-1,0.1", false},
	} {
		prover := direct.New(onSquare(t, "x", c.where))
		assert.Equal(t, c.inside, prover.HasWitness(t.Context(), pointOf(t, c.point), pointOf(t, c.end)), "%+v", c)
	}
}

func TestTheExcessOnASegmentHoldsThatAtTheSolution(t *testing.T) {
	prover := direct.New(onSquare(t, "y", "y^2=0.5"))
	e, inside := prover.AtWitness(t.Context(), pointOf(t, "0,0.7"), pointOf(t, "0,0.8"), 64, nil)
	require.True(t, inside)
	root := big.NewFloat(0.7071)
	assert.Negative(t, e.Lower.Cmp(root))
	assert.Positive(t, e.Upper.Cmp(root))
}

func TestAValueThatMayBeUndefinedDecidesNothing(t *testing.T) {
	p := onSquare(t, "-sqrt(sin(x)^2+cos(x)^2-1)-1", "y<=1")
	e := direct.New(p).At(t.Context(), pointOf(t, "0.5,0"), 64, func(direct.Excess) bool { return true })
	assert.False(t, e.Holds)
	assert.True(t, e.Upper.IsInf())
}

func TestACellIsBoundedWhereItMeetsTheDomain(t *testing.T) {
	p := onSquare(t, "-sqrt(x)-1", "x>=0")
	bound := direct.New(p).ByIntervals(t.Context(), wholeSquare(p))
	assert.True(t, bound.Holds)
	assert.Zero(t, bound.Upper.Cmp(big.NewFloat(-1)))
}

// The last two formulas are positive somewhere, by very little.
func TestSignsShowASmoothTie(t *testing.T) {
	for _, c := range []struct {
		formula, where string
		strict, holds  bool
	}{
		{"sin(x)-x", "x>=0", false, true},
		{"sin(x)-x", "x>=0", true, false},
		{"-sqrt(x)", "x>0", true, true},
		{"sin(x)-x", "x>=-1e-30", false, false},
		{"1+x-exp(x)+1e-40*y^2", "x>=0", false, false},
	} {
		p := onSquare(t, c.formula, c.where)
		p.Goal.Strict = c.strict
		bound := direct.New(p).Bound(t.Context(), wholeSquare(p), func(b direct.Bound) bool { return b.Holds })
		assert.Equal(t, c.holds, bound.Holds, "%+v", c)
	}
}

func TestATieDependsOnStrictness(t *testing.T) {
	for _, c := range []struct {
		formula, where         string
		strict, outside, holds bool
	}{
		{"x-1", "y<=0", false, false, true},
		{"x-1", "y<=0", true, false, false},
		{"x", "x<0", true, false, true},
		{"x", "x<=0", true, false, false},
		{"x", "x>=1", false, false, false},
		{"x", "x>1", false, true, true},
		{"x", "x^2<=4", false, false, false},
		{"(x+1)*(y+1)-1", "x<=1", false, false, false},
		{"x/(2-y)-0.9", "x<=1", false, false, false},
	} {
		p := onSquare(t, c.formula, c.where)
		p.Goal.Strict = c.strict
		bound := direct.New(p).Bound(t.Context(), wholeSquare(p), func(b direct.Bound) bool { return b.Holds || b.Outside })
		assert.Equal(t, c.outside, bound.Outside, "%+v", c)
		assert.Equal(t, c.holds, bound.Holds || bound.Outside, "%+v", c)
	}
}

func TestAnExactBoundIsRoundedUp(t *testing.T) {
	// Rounding to nearest would lower one of the two.
	for _, formula := range []string{"x/3", "x/3-2/3"} {
		p := onSquare(t, formula, "y<=1")
		bound, ok := direct.New(p).Exactly(t.Context(), wholeSquare(p))
		require.True(t, ok)
		upper, _ := bound.Upper.Rat(nil)
		assert.Positive(t, upper.Cmp(bound.Exact), formula)
	}
}

func TestAChoiceAtItsSwitchTakesTheFirstBranch(t *testing.T) {
	b := graph.NewBuilder(2)
	test := b.Gather(b.Program(nettest.Target(t, "x-1", 2), b.Input())...)
	choice := b.Choose(test, b.Constant(expr.FromInt(1)), b.Constant(expr.FromInt(-1)))
	p := &graph.Problem{Graph: b.Finish(graph.Entry{Node: choice}), Sides: onSquare(t, "x", "y<=1").Sides}
	bound, ok := direct.New(p).Exactly(t.Context(), wholeSquare(p))
	assert.False(t, ok && bound.Holds)
}

// At y = 0 the function is x, so its slope is 1. That is 2 wherever y > |x|, and the box shows only that side of each kink.
func TestADerivativeAlongAFlatSideHasBothSidesOfAKink(t *testing.T) {
	f, err := expr.ParseFormula("relu(x+y)-relu(y-x)", 2)
	require.NoError(t, err)
	domain, err := expr.ParseDomain("[0,0]x[0,1]")
	require.NoError(t, err)
	b := graph.NewBuilder(2)
	slope, err := b.Derivative(0, b.Program(f, b.Input())...)
	require.NoError(t, err)
	p := graph.Greatest(b.Finish(graph.Entry{Node: b.Arithmetic(expr.OpNeg, b.Gather(slope...))}), domain)
	cell := direct.Cell{Sides: p.Sides, Place: []*big.Float{big.NewFloat(0), big.NewFloat(1)}}
	assert.GreaterOrEqual(t, direct.New(p).ByIntervals(t.Context(), cell).Upper.Cmp(big.NewFloat(-1)), 0)
}
