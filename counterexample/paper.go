package counterexample

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/certificate/crossing"
	"github.com/minwidth/minwidth/internal/estimate"
	"github.com/minwidth/minwidth/number"
	"github.com/minwidth/minwidth/piecewise"
)

// PaperResult is Lemma 11 on the paper's g, with U the open unit cube. Every number is exact.
type PaperResult struct {
	// Obstruction is for the first n outputs of g. Its boxes are the [a1,a2] and [b1,b2] of
	// condition (1), the same for each input. Near and Image are nil past [MaxInputs].
	Obstruction
	// Products holds the largest product in condition (2) and in condition (3), and M the larger.
	Products [2]*big.Rat
	M        *big.Rat
	// Eps is the bound of Appendix B.1: its argument covers every smaller distance.
	Eps *big.Rat
	// Escape shows that the margin of one polygon cannot be improved.
	Escape *Escape
}

// paperPolygon is one pair of outputs of g, equation (8), as a function of its own input.
func paperPolygon() [][3]string {
	return [][3]string{{"0", "-1", "0"}, {"0.3", "2", "0"}, {"0.5", "2", "2"}, {"0.7", "0", "2"}, {"1", "0", "-1"}}
}

// Paper checks conditions (1) to (3) of Lemma 11 on g with m inputs, and proves the margin of its
// first n outputs. Outputs 2k-1 and 2k are one polygon at input k, so each condition is the same
// statement for every k, and the work does not grow with m.
func Paper(m, n int) (*PaperResult, error) {
	if err := checkDimensions(m, n); err != nil {
		return nil, err
	}
	return checkLemma(&crossing.Product{Polygon: paperPolygon(), Inputs: m, Outputs: n})
}

func checkLemma(g *crossing.Product) (*PaperResult, error) {
	curve, domain, err := g.Curve()
	if err != nil {
		return nil, err
	}
	// A point is in the closed cube when each pair of its coordinates is in the square, so the
	// cube's preimage is the m-th power of the square's.
	size := curve[0].Abs().Max(curve[1].Abs())
	arcs := size.Sub(piecewise.Constant(big.NewRat(1, 1))).NonPositive(domain)
	if len(arcs) != 2 {
		return nil, fmt.Errorf("condition (1) fails: the square holds %d arcs of the polygon", len(arcs))
	}

	r := &PaperResult{Eps: big.NewRat(1, 2)}
	var sums, clearances []*big.Rat
	for k, f := range curve {
		// The product and the sum of magnitudes are convex in the value on the other arc, so they
		// are greatest at an end of its range.
		var products []*big.Rat
		other := f.Range(arcs[1-k])
		for _, value := range []*big.Rat{other.Lo, other.Hi} {
			from, to := new(big.Rat).Sub(f.At(arcs[k].Lo), value), new(big.Rat).Sub(f.At(arcs[k].Hi), value)
			products = append(products, new(big.Rat).Mul(from, to))
			clearances = append(clearances, from.Abs(from), to.Abs(to))
			sums = append(sums, new(big.Rat).Add(from, to))
		}
		if r.Products[k] = slices.MaxFunc(products, (*big.Rat).Cmp); r.Products[k].Sign() >= 0 {
			return nil, fmt.Errorf("condition (%d) fails: a product is %s", k+2, r.Products[k].RatString())
		}
	}
	r.M = slices.MaxFunc(r.Products[:], (*big.Rat).Cmp)
	for _, sum := range sums {
		// -M / (2 sum + 1)
		eps := new(big.Rat).Add(sum, sum)
		eps.Neg(eps.Quo(r.M, eps.Add(eps, big.NewRat(1, 1))))
		if eps.Cmp(r.Eps) < 0 {
			r.Eps = eps
		}
	}

	r.Margin = new(big.Rat).Quo(slices.MinFunc(clearances, (*big.Rat).Cmp), big.NewRat(2, 1))
	side := func(arc piecewise.Span) crossing.Box {
		return crossing.Box{{number.FormatRat(arc.Lo), number.FormatRat(arc.Hi)}}
	}
	r.Claim = crossing.Claim{Product: g, First: side(arcs[0]), Second: side(arcs[1]), Margin: r.Margin.RatString()}
	r.Proof = crossing.Proof{Method: crossing.ByProduct}
	if err := crossing.Check(context.Background(), r.Claim, r.Proof); err != nil {
		return nil, err
	}
	if g.Inputs <= MaxInputs {
		for k, arc := range arcs {
			nearest, _ := size.Lowest(arc)
			r.Near[k] = slices.Repeat([]float64{estimate.Rat(nearest.X)}, g.Inputs)
		}
		r.Image = make([]float64, g.Outputs) // the centre of U
	}
	r.Escape = paperEscape()
	if !r.Escape.approaches(curve, r.Margin) || !r.Escape.injective() {
		return nil, errors.New("the escaping polygons do not show that the margin is sharp")
	}
	return r, nil
}
