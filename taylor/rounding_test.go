package taylor_test

import (
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/minwidth/minwidth/internal/nettest"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/taylor"
)

// In a whole model the slack in one charge can cover for another. These tests isolate them.

func ballsHold[T any](r *rig[T]) {
	const lanes = 64
	x, y := r.randomModel(1, 0, lanes), r.randomModel(1, 0, lanes)
	results := taylor.Balls(r.a, x, y)
	for _, formula := range slices.Sorted(maps.Keys(results)) {
		f, result := nettest.Target(r, formula, 2), results[formula]
		for i := range 4 * lanes {
			lane := i % lanes
			truth := f.Enclose([]*interval.Interval{r.member(x, lane, nil), r.member(y, lane, nil)}, r.prec)[0]
			r.within(truth, r.value(&result.Coef[lane]), &result.Rem[lane], formula)
		}
	}
}

func TestRoundingOfBalls(t *testing.T) {
	inEveryArithmetic(t, ballsHold[float64], ballsHold[big.Float])
}

// The second layer nearly cancels the first, so that the rounding of the ellipsoid's matrix is
// larger than the matrix.
func ellipsoidsHold[T any](r *rig[T]) {
	for range 100 {
		a, b := 1+r.IntN(1<<18), 1+r.IntN(1<<18)
		last := strings.Repeat(" | identity 1,0", r.IntN(2))
		net := nettest.Parse(r, fmt.Sprintf("identity %d,0 %d,0 | identity %d,%d,0", a, b, b+r.IntN(400), -a)+last)
		local := r.scale(-9, 0)
		bounds := taylor.Carry(r.a, net, r.vector(slices.Repeat([]float64{local}, r.a.Block())))
		r.within(net.Enclose(r.intervals([]float64{local}), r.prec)[0], r.exactly(0), &bounds[0], a, b)
	}
}

func TestRoundingOfEllipsoids(t *testing.T) {
	inEveryArithmetic(t, ellipsoidsHold[float64], ellipsoidsHold[big.Float])
}

// With positive weights and no activation, all roundings can add up. On the whole box the
// centre is 0, which leaves only those of the linear terms.
func linearNetworksHold[T any](r *rig[T]) {
	for depth := range 8 {
		wide := " | identity" + strings.Repeat(" "+strings.Repeat("0.13,", 8)+"0", 8)
		net := nettest.Parse(r, "identity"+strings.Repeat(" 0.7,0", 8)+strings.Repeat(wide, depth)+" | identity 1,0,0,0,0,0,0,0,0")
		if depth == 0 {
			net = nettest.Parse(r, "identity 0.50001,0")
		}
		p := r.problem(net, "0", "[-0.51,0.51]", "x<=0")
		for _, cells := range []taylor.Cells[T]{r.copies(0, 1), r.copies(0.5, 0x1p-30)} {
			models, corner := r.encloser(p, 1).Enclose(cells), []float64{1}
			errors, constraints := r.truth(p, r.place(cells, 0, corner))
			f, g := models.Outputs[0], models.Outputs[1]
			r.within(errors[0], r.polynomial(f, 0, r.intervals(corner)), &f.Rem[0], depth)
			r.within(constraints[0], r.polynomial(g, 0, r.intervals(corner)), &g.Rem[0], depth)
		}
	}
}

func TestRoundingOfLinearNetworks(t *testing.T) {
	inEveryArithmetic(t, linearNetworksHold[float64], linearNetworksHold[big.Float])
}

// The cell's centre is 0, but is computed from large ends. That error alone decides which side
// of a kink a deep neuron is on.
func inputErrorsReachDeepKinks[T any](r *rig[T]) {
	net := nettest.Parse(r, "identity 1,0 | identity 1,0 | identity 1,0 | relu 1,1e-5 -1,1e-5 | identity 1,0,0 0,1,0")
	p, cells := r.problem(net, "0;0", "[-3000.3,1000.1]"), r.copies(0.5, 0)
	errors, _ := r.truth(p, r.place(cells, 0, []float64{0}))
	for i, f := range r.encloser(p, 1).Enclose(cells).Outputs {
		r.within(errors[i], r.value(&f.Coef[0]), &f.Rem[0], i)
	}
}

func TestRoundingOfInputs(t *testing.T) {
	inEveryArithmetic(t, inputErrorsReachDeepKinks[float64], inputErrorsReachDeepKinks[big.Float])
}
