package composed

import (
	"cmp"
	"context"
	"errors"
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/internal/proof/chain"
	"github.com/minwidth/minwidth/internal/proof/cover"
	"github.com/minwidth/minwidth/internal/proof/zonotope"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/piecewise"
)

// gap encloses what the chain c adds to the difference of a neuron, whose input lies in before
// in the old network and in after in the new one. It also encloses c's last activation.
func (p Part) gap(ctx context.Context, c Chain, act activation.Activation, before, after *interval.Interval,
) (gap, last *interval.Interval, err error) {
	short, inputs, last := c.bending(after)
	gap = interval.New(after.Prec())
	switch {
	case p.Line != nil:
		line := piecewise.Affine(p.Line.Scale, p.Line.Shift)
		gap = distance(ctx, line, act, before)
		bounds, err := short.envelope(ctx, inputs, after.Prec())
		if err != nil {
			return nil, nil, err
		}
		gap.Add(gap, bounds.apart(func(f *piecewise.Func) *interval.Interval { return exactDistance(f, line, after) }))
	case c.is(act) || short.is(act):
	case p.Series && len(short.Steps) > 0:
		gap, err = seriesDistance(ctx, short, act, after)
	default:
		bounds, err := short.envelope(ctx, inputs, after.Prec())
		if err != nil {
			return nil, nil, err
		}
		gap = bounds.apart(func(f *piecewise.Func) *interval.Interval { return distance(ctx, f, act, after) })
	}
	return gap, last, cmp.Or(ctx.Err(), err)
}

func seriesDistance(ctx context.Context, c Chain, act activation.Activation, z *interval.Interval) (*interval.Interval, error) {
	end := func(r *big.Rat) *expr.Const {
		if r == nil {
			return nil
		}
		c := expr.FromRat(r)
		return &c
	}
	if target, ok := act.Linear(); ok {
		span := Span(z)
		side := expr.Side{Lo: end(span.Lo), Hi: end(span.Hi)}
		if bounds, ok := chain.Certify(ctx, c.network(), target, side, chain.Options{Tol: big.NewRat(1, 1000)}); ok {
			gap := interval.New(z.Prec())
			return zonotope.Around(gap.SetBounds(new(big.Float), bounds.Upper)), nil
		}
	}
	return nil, errors.New("a part marked as a series is no chain of ELU layers with falling knees")
}

// exactDistance returns [-d, d], where d ≥ |f - g| on z.
func exactDistance(f, g *piecewise.Func, z *interval.Interval) *interval.Interval {
	d := interval.New(z.Prec())
	if sup, _ := f.Sub(g).SupAbs(Span(z)); sup != nil {
		return zonotope.Around(d.SetRat(sup))
	}
	return d.SetEntire()
}

// distance returns [-d, d], where d ≥ |f - act| on z.
func distance(ctx context.Context, f *piecewise.Func, act activation.Activation, z *interval.Interval) *interval.Interval {
	if g, ok := LinearOn(act, z); ok {
		return exactDistance(f, g, z)
	}
	span, prec := Span(z), z.Prec()
	if span.Lo == nil || span.Hi == nil {
		return interval.New(prec).SetEntire()
	}
	f = f.Restrict(span)
	corners := slices.Concat([]piecewise.Point{{X: span.Lo, Y: f.At(span.Lo)}}, f.Knots(), []piecewise.Point{{X: span.Hi, Y: f.At(span.Hi)}})
	b := bisection{act: act, seen: interval.New(prec), bound: interval.New(prec)}
	nodes := make([]node, len(corners))
	for i, corner := range corners {
		nodes[i] = b.node(interval.New(prec).SetRat(corner.X), interval.New(prec).SetRat(corner.Y))
	}
	for i := range nodes[1:] {
		b.budget = cellsPerEdge
		refine := func(e edge) ([]edge, error) { return b.refine(e.from, e.to), ctx.Err() }
		if cover.Cells(edge{nodes[i], nodes[i+1]}, cover.DepthFirst, refine) != nil {
			return b.bound.SetEntire()
		}
	}
	return zonotope.Around(b.bound)
}

// cellsPerEdge limits the halvings of one edge. Running out only loosens the bound.
const cellsPerEdge = 2048

// bisection bounds the distance of a polyline from a smooth activation.
type bisection struct {
	act    activation.Activation
	budget int
	// seen holds the differences at the nodes so far, and bound those on the cells so far.
	seen, bound *interval.Interval
}

// node is a point of the polyline, with its height above the activation.
type node struct{ x, y, excess *interval.Interval }

func (b *bisection) node(x, y *interval.Interval) node {
	excess := b.act.Enclose(interval.New(x.Prec()), x)
	b.seen.Hull(b.seen, excess.Sub(y, excess))
	return node{x, y, excess}
}

type edge struct{ from, to node }

// refine extends the bound over one edge, or halves it. A function whose slopes lie within w of each
// other stays within w·h/4 of its chord on a cell of length h.
func (b *bisection) refine(from, to node) []edge {
	fresh := func() *interval.Interval { return interval.New(from.x.Prec()) }
	slopes := Slopes(b.act, fresh().Hull(from.x, to.x))
	sag := fresh().Sub(to.x, from.x)
	sag.Scale2(sag.Mul(sag, slopes.Sub(slopes, slopes)), -2)
	cell := fresh().Hull(from.excess, to.excess)
	cell.Add(cell, sag)

	enough := fresh().Add(b.seen, fresh().Scale2(b.seen, -4))
	if b.budget--; b.budget < 0 || cell.Mag().Cmp(enough.Mag()) <= 0 {
		b.bound.Hull(b.bound, cell)
		return nil
	}
	x, y := fresh().Add(from.x, to.x), fresh().Add(from.y, to.y)
	middle := b.node(x.Scale2(x, -1), y.Scale2(y, -1))
	return []edge{{from, middle}, {middle, to}}
}
