package taylor_test

import (
	"math"
	"math/big"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/nettest"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/taylor"
)

type problem struct {
	net    *network.Network
	target *expr.Program
	domain *expr.Domain
}

func (r *rig[T]) problem(net *network.Network, target, domain string, where ...string) problem {
	d, err := expr.ParseDomain(domain, where...)
	require.NoError(r, err)
	return problem{net, nettest.Target(r, target, net.Inputs()), d}
}

func (r *rig[T]) encloser(p problem, order int) *taylor.Encloser[T] {
	return taylor.NewEncloser(r.a, taylor.Compile(r.a, graph.Distance(p.net.Graph(), graph.FromProgram(p.target), p.domain)), p.domain.Sides, order)
}

// cells come from halving [-1,1] up to 50 times, so many have an edge at 0.
func (r *rig[T]) cells(variables, lanes int) taylor.Cells[T] {
	center, radius := make([]float64, variables*lanes), make([]float64, variables*lanes)
	for lane := range lanes {
		halvings := r.IntN([]int{4, 10, 50}[r.IntN(3)])
		for i := lane; i < len(center); i += lanes {
			radius[i] = 1
			for range halvings + r.IntN(2) {
				radius[i] /= 2
				center[i] += math.Copysign(radius[i], r.signed())
			}
		}
	}
	return taylor.Cells[T]{Lanes: lanes, Center: r.vector(center), Radius: r.vector(radius)}
}

// copies is a batch of one cell in one variable.
func (r *rig[T]) copies(center, radius float64) taylor.Cells[T] {
	cells := taylor.Cells[T]{Lanes: r.a.Block()}
	for range cells.Lanes {
		cells.Center = append(cells.Center, r.vector([]float64{center})...)
		cells.Radius = append(cells.Radius, r.vector([]float64{radius})...)
	}
	return cells
}

// place maps a cell's coordinates to those of the whole box.
func (r *rig[T]) place(cells taylor.Cells[T], lane int, t []float64) (place []*interval.Interval) {
	for v := range t {
		i := v*cells.Lanes + lane
		place = append(place, r.along(r.value(&cells.Center[i]), r.value(&cells.Radius[i]), t[v]))
	}
	return place
}

// truth evaluates the errors and the constraints at a place in the box.
func (r *rig[T]) truth(p problem, place []*interval.Interval) (errors, constraints []*interval.Interval) {
	var x []*interval.Interval
	for _, side := range p.domain.Sides {
		low, high := side.Lo.Enclose(r.exactly(0)), side.Hi.Enclose(r.exactly(0))
		if !side.IsFlat() {
			share := r.exactly(1)
			share.Scale2(share.Add(share, place[0]), -1)
			low.Add(low, high.Mul(high.Sub(high, low), share))
			place = place[1:]
		}
		x = append(x, low)
	}
	errors = p.net.Enclose(x, r.prec)
	for i, target := range p.target.Enclose(x, r.prec) {
		errors[i] = r.exactly(0).Sub(errors[i], target)
	}
	if p.domain.Where != nil {
		constraints = p.domain.Where.Enclose(x, r.prec)
	}
	return errors, constraints
}

// check compares models and bounds on random cells, and values at their centres, with the oracle.
func (r *rig[T]) check(p problem, order int) {
	variables, e := len(taylor.Varying(p.domain.Sides)), r.encloser(p, order)
	e.Enclose(r.cells(variables, r.lanes())) // leaves stale numbers in the arenas
	cells := r.cells(variables, r.lanes())
	models := e.Enclose(cells)
	bounds := e.Bound(models)
	values := r.encloser(p, 0).Evaluate(taylor.Cells[T]{Lanes: cells.Lanes, Center: cells.Center})
	for lane := range cells.Lanes {
		t := r.point(variables)
		errors, constraints := r.truth(p, r.place(cells, lane, t))
		inside := true
		for i, g := range models.Outputs[len(errors):] {
			r.within(constraints[i], r.polynomial(g, lane, r.intervals(t)), &g.Rem[lane], p.domain, order)
			inside = inside && constraints[i].Defined() && constraints[i].Hi().Sign() <= 0
		}
		for i, f := range models.Outputs[:len(errors)] {
			r.within(errors[i], r.polynomial(f, lane, r.intervals(t)), &f.Rem[lane], p.target, order, lane)
			if inside {
				r.atMost(errors[i].Abs(errors[i]), r.value(&bounds.Upper[lane]), p.target, order, lane)
			}
		}
		if inside && bounds.Excess != nil {
			r.atMost(r.value(&bounds.Excess[lane]), r.exactly(0), "excess", p.domain)
		}

		errors, constraints = r.truth(p, r.place(cells, lane, make([]float64, variables)))
		worst := r.exactly(0)
		for _, value := range errors {
			worst.Max(worst, value.Abs(value))
		}
		r.atMost(r.value(&values.Lower[lane]), worst, "lower", p.target)
		if len(constraints) > 0 {
			highest := constraints[0]
			for _, g := range constraints[1:] {
				highest.Max(highest, g)
			}
			r.atMost(highest, r.value(&values.Outside[lane]), "outside", p.domain)
			r.atMost(highest.Neg(highest), r.value(&values.Inside[lane]), "inside", p.domain)
		}
	}
}

// network has random weights, and a choice of activation for each layer or each neuron.
func (r *rig[T]) network(widths []int, scale func(layer int) float64, choices ...string) *network.Network {
	layers := make([]network.Layer, len(widths)-1)
	for i := range layers {
		l, size := &layers[i], scale(i)
		l.Inputs, l.Outputs = widths[i], widths[i+1]
		for range l.Inputs * l.Outputs {
			// Thirds are not floats, so each weight has a radius.
			weight := new(big.Rat).SetFloat64(4 * size * r.signed())
			l.Weights = append(l.Weights, expr.FromRat(weight.Mul(weight, big.NewRat(1, 3))))
		}
		for range l.Outputs {
			l.Bias = append(l.Bias, expr.FromRat(big.NewRat(int64(r.IntN(7)-3), 3)))
		}
		for range []int{1, l.Outputs}[r.IntN(2)] {
			act, err := activation.Parse(nettest.Pick(r.Rand, choices...))
			require.NoError(r, err)
			l.Activations = append(l.Activations, act)
		}
	}
	net, err := network.New(layers)
	require.NoError(r, err)
	return net
}

func unscaled(int) float64 { return 1 }

// widths has the given ends, and up to that many hidden layers.
func (r *rig[T]) widths(inputs, hidden, outputs int) []int {
	widths := []int{inputs}
	for range r.IntN(hidden + 1) {
		widths = append(widths, 1+r.IntN(3))
	}
	return append(widths, outputs)
}

func networksHold[T any](r *rig[T]) {
	for i, act := range activations {
		r.check(r.problem(r.network(r.widths(1, 6, 1), unscaled, act), "0", "[-3,3]"), 1+i%12)
	}
	for _, domain := range []string{
		"[-1,1]x[0,1]", "[-pi,e]x[sqrt(2),sqrt(2)]", "[1/3,1/3]x[-1e6,1e6]", "[1,1]x[pi,pi]", "[1,1.000000001]x[-1e-9,0]", "disk",
	} {
		r.check(r.problem(r.network(r.widths(2, 7, 2), unscaled, activations...), "x*y;sin(x)", domain), 1+r.IntN(4))
		r.check(r.problem(r.network(r.widths(2, 7, 2), unscaled, "identity"), "0;0", domain), 1)
	}
}

func TestNetworksHold(t *testing.T) {
	inEveryArithmetic(t, networksHold[float64], networksHold[big.Float])
}

func targetsHold[T any](r *rig[T]) {
	for _, target := range []string{
		"rot:2", "rot:-3", "gelu", "x;x", "pi*x-e;1/3", "sqrt(1-x^2-y^2);abs(x)^(1/3)", "(x+1)^(y+2);tan(x*y)",
		"max(x,y^2)-min(x,0);log1p(x)/(2+y)", "exp(exp(8*x));sin(1/(x*y))", "erf(atan(9*x))^3;cos(x+y)*(x+y)+log(2+x)",
	} {
		net := r.network([]int{2, 2, 2}, unscaled, "relu", "tanh")
		r.check(r.problem(net, target, "[-1,1]x[-1,1]"), 1+r.IntN(5))
		r.check(r.problem(net, target, "[-1,1]x[-1,1]", "x^2+y^2<=1", "sin(3*x)<y"), 1+r.IntN(5))
	}
}

func TestTargetsHold(t *testing.T) {
	inEveryArithmetic(t, targetsHold[float64], targetsHold[big.Float])
}

// Scales that undo each other make an underflow or overflow in one layer matter in the next.
func extremeWeightsHold[T any](r *rig[T]) {
	r.prec = 1200
	for range 24 {
		exponent := []float64{300, 160, 100, 20}[r.IntN(4)] * math.Copysign(1, r.signed())
		scale := func(int) float64 {
			if r.IntN(3) > 0 {
				exponent = -exponent
			}
			return math.Pow(10, exponent*float64(r.IntN(2)))
		}
		net := r.network(r.widths(1, 5, 1), scale, "identity", "identity", "relu", "hardtanh", nettest.Pick(r.Rand, activations...))
		for _, l := range net.Layers {
			clear(l.Bias[:r.IntN(2)*len(l.Bias)])
		}
		r.check(r.problem(net, "0", nettest.Pick(r.Rand, "[-1,1]", "[0,1e-300]", "[-1e308,1.7e308]")), 1+r.IntN(3))
	}
}

func TestExtremeWeightsHold(t *testing.T) {
	inRealArithmetics(t, extremeWeightsHold[float64], extremeWeightsHold[big.Float])
}

// rotations turns the plane again and again. Errors that were kept in a box would grow by 1.4 a layer.
func (r *rig[T]) rotations(depth int, act string) *network.Network {
	turns := strings.Repeat(" | "+act+" 0.6,-0.8,0.001 0.8,0.6,0", depth)
	return nettest.Parse(r, "identity 1,0 0.5,0.1"+turns+" | identity 1,1,0")
}

func deepNetworksHold[T any](r *rig[T]) {
	for _, act := range []string{"identity", "tanh", "leakyrelu:0.99", "elu"} {
		r.check(r.problem(r.rotations(24, act), "0", "[-0.3,0.3]"), 1+r.IntN(3))
	}
}

func TestDeepNetworksHold(t *testing.T) {
	inEveryArithmetic(t, deepNetworksHold[float64], deepNetworksHold[big.Float])
}

func deepRemaindersStaySmall[T any](r *rig[T]) {
	for _, act := range []string{"tanh", "elu", "hardtanh"} {
		p, cells := r.problem(r.rotations(400, act), "0", "[-0.3,0.3]"), r.copies(0.25, 0x1p-16)
		f := r.encloser(p, 3).Enclose(cells).Outputs[0]
		require.Less(r, r.float(&f.Rem[0]), 1e-9, act)
		errors, _ := r.truth(p, r.place(cells, 0, []float64{1}))
		r.within(errors[0], r.polynomial(f, 0, r.intervals([]float64{1})), &f.Rem[0], act)
	}
}

func TestDeepRemaindersStaySmall(t *testing.T) {
	inRealArithmetics(t, func(r *rig[float64]) { r.prec = 320; deepRemaindersStaySmall(r) },
		func(r *rig[big.Float]) { r.prec = 320; deepRemaindersStaySmall(r) })
}

func remaindersConverge[T any](r *rig[T]) {
	for _, text := range append([]string{"elu", "selu", "softplus", "sigmoid", "gelu", "gelu:tanh", "tan(x)", "1/x"}, elementary[:10]...) {
		domain := "[0.5,1]"
		if strings.HasSuffix(text, "elu") {
			domain = "[-1,-0.5]"
		}
		p := r.problem(nettest.Parse(r, "tanh 1,0 2,0 | identity 1,-1,0"), text, domain)
		for order := 1; order <= 5; order++ {
			e := r.encloser(p, order)
			rem := func(radius float64) float64 { return r.float(&e.Enclose(r.copies(0.25, radius)).Outputs[0].Rem[0]) }
			require.Greater(r, math.Log2(rem(0.25)/rem(0.125)), float64(order)+0.8, "%s, order %d", text, order)
			r.checked++
		}
	}
}

func TestRemaindersConverge(t *testing.T) {
	inRealArithmetics(t, remaindersConverge[float64], remaindersConverge[big.Float])
}

// Under x² ≤ 1/4 the greatest |x| is 1/2, and a bound that ignored the constraint would be a whole radius out.
func boundClosesInOnBoundary[T any](r *rig[T]) {
	const radius = 0x1p-10
	e := r.encloser(r.problem(nettest.Parse(r, "identity 1,0"), "0", "[-1,1]", "x^2<=1/4"), 2)
	upper := e.Bound(e.Enclose(r.copies(0.5, radius))).Upper
	r.atMost(r.exactly(0.5), r.value(&upper[0]))
	require.Less(r, r.float(&upper[0]), 0.5+4*radius*radius)
}

func TestBoundClosesInOnBoundary(t *testing.T) {
	inRealArithmetics(t, boundClosesInOnBoundary[float64], boundClosesInOnBoundary[big.Float])
}
