package rocq

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/certificate/crossing"
	"github.com/minwidth/minwidth/number"
	"github.com/minwidth/minwidth/piecewise"
)

// maxVertices keeps down the cases of a proof, which are the pairs of edges.
const maxVertices = 32

// selfCrossing is what templates/crossing.v needs.
type selfCrossing struct {
	Inputs, Outputs int
	Domain, I, J    stretch
	Coordinates     [2]coordinate
	Margin          *term
	// M is the greatest of the products, and is attained by Coordinates[Attains] at the parameter At.
	M, At   *term
	Attains int
	// Isolated says that the closed unit square holds exactly the two arcs.
	Isolated bool
}

type stretch struct{ Lo, Hi *term }

// coordinate is x or y along the polygon. It goes From low To high on one arc, and so passes all its
// values on the other.
type coordinate struct {
	Name     string
	Edges    []edge
	From, To *term
}

// edge has a nil End if it is the last.
type edge struct{ End, Value *term }

func exportCrossing(report *certificate.CrossingReport) (*Theorem, error) {
	claim := report.Claim
	switch {
	case claim.Product == nil || !report.HasMargin:
		return nil, errors.New("a crossing is proved only for a polygon, such as the paper's g")
	case len(claim.Product.Polygon) > maxVertices:
		return nil, fmt.Errorf("the polygon has more than the limit of %d vertices", maxVertices)
	}
	curve, domain, errCurve := claim.Product.Curve()
	first, errFirst := spanOf(claim.First)
	second, errSecond := spanOf(claim.Second)
	margin, errMargin := number.ParseRat(claim.Margin)
	if err := cmp.Or(errCurve, errFirst, errSecond, errMargin); err != nil {
		return nil, err
	}
	c := selfCrossing{
		Inputs: claim.Product.Inputs, Outputs: claim.Product.Outputs, Margin: literal(margin),
		Domain: stretchOf(domain), I: stretchOf(first), J: stretchOf(second),
	}
	arcs := [2]piecewise.Span{first, second}
	for k, f := range curve {
		c.addCoordinate(k, f, domain, arcs[k], arcs[1-k])
	}
	outside := curve[0].Abs().Max(curve[1].Abs()).Sub(piecewise.Constant(big.NewRat(1, 1)))
	inside := outside.NonPositive(domain)
	c.Isolated = len(inside) == 2 && sameSpan(inside[0], first) && sameSpan(inside[1], second)

	theorem := &Theorem{
		States: []string{"the conditions of Lemma 11, with M = " + c.M.Text, "the signs that give the margin"},
		Omits:  []string{"the topological step from those signs to a crossing, which is cited (Poincaré-Miranda)"},
	}
	if !c.Isolated {
		theorem.States[0] = "conditions (2) and (3) of Lemma 11, with M = " + c.M.Text
	}
	if claim.Collision != nil {
		theorem.Omits = append(theorem.Omits, "the network's collision")
	}
	return theorem.render("crossing.v", c)
}

func (c *selfCrossing) addCoordinate(k int, f *piecewise.Func, domain, own, other piecewise.Span) {
	from, to := own.Lo, own.Hi
	if f.At(from).Cmp(f.At(to)) > 0 {
		from, to = to, from
	}
	c.Coordinates[k] = coordinate{fmt.Sprint("g", k+1), edgesOf(f, domain), literal(from), literal(to)}
	// The product is convex in the other arc's value, and so is greatest where that is extreme.
	highest, _ := f.Highest(other)
	lowest, _ := f.Lowest(other)
	for _, p := range []piecewise.Point{lowest, highest} {
		product := new(big.Rat).Sub(f.At(from), p.Y)
		product.Mul(product, new(big.Rat).Sub(f.At(to), p.Y))
		if c.M == nil || product.Cmp(c.M.value) > 0 {
			c.M, c.At, c.Attains = literal(product), literal(p.X), k
		}
	}
}

func edgesOf(f *piecewise.Func, domain piecewise.Span) (edges []edge) {
	knots := f.Knots()
	for i := range f.Pieces() {
		if i < len(knots) && knots[i].X.Cmp(domain.Lo) <= 0 {
			continue
		}
		slope, intercept := f.Piece(i)
		value := line(slope, &term{Text: "t"}, intercept)
		if i == len(knots) || knots[i].X.Cmp(domain.Hi) >= 0 {
			return append(edges, edge{Value: value})
		}
		edges = append(edges, edge{literal(knots[i].X), value})
	}
	return append(edges, edge{Value: literal(f.At(domain.Hi))})
}

func spanOf(box crossing.Box) (piecewise.Span, error) {
	lo, errLo := number.ParseRat(box[0][0])
	hi, errHi := number.ParseRat(box[0][1])
	return piecewise.Span{Lo: lo, Hi: hi}, cmp.Or(errLo, errHi)
}

func stretchOf(s piecewise.Span) stretch { return stretch{literal(s.Lo), literal(s.Hi)} }

func sameSpan(s, t piecewise.Span) bool { return s.Lo.Cmp(t.Lo) == 0 && s.Hi.Cmp(t.Hi) == 0 }
