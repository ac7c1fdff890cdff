package composed

import (
	"context"
	"math/big"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/internal/proof/zonotope"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/piecewise"
)

// Ranges encloses the input of every hidden neuron on the box around the domain, by layer.
func Ranges(ctx context.Context, net *network.Network, domain *expr.Domain, generators int, prec uint) ([][]*interval.Interval, error) {
	values := newSweep(net, box(domain, prec), generators, prec)
	ranges := make([][]*interval.Interval, hidden(net))
	for l := range ranges {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		layer := &net.Layers[l]
		ranges[l] = values.enter(encloseAll(layer.Bias, prec))
		slopes, offsets := make([]*interval.Interval, layer.Outputs), make([]*interval.Interval, layer.Outputs)
		images := zonotope.Zeros(layer.Outputs, prec)
		for j, z := range ranges[l] {
			act := layer.Activation(j)
			act.Enclose(images[j], z)
			slopes[j], offsets[j] = relax(act, z, images[j])
		}
		values.leave(slopes, offsets, images, func(u Undoing) *interval.Interval {
			if _, intercept := u.Both.Piece(0); u.Both.Pieces() == 1 {
				return interval.New(prec).SetRat(intercept)
			}
			return nil
		})
	}
	return ranges, nil
}

func box(domain *expr.Domain, prec uint) []*interval.Interval {
	end := func(c *expr.Const) *interval.Interval {
		if c == nil {
			return interval.New(prec).SetEntire()
		}
		return c.Enclose(interval.New(prec))
	}
	sides := zonotope.Zeros(len(domain.Sides), prec)
	for i, side := range domain.Sides {
		sides[i].SetBounds(end(side.Lo).Lo(), end(side.Hi).Hi())
	}
	return sides
}

// relax returns a slope and an offset with act(x) in slope·x + offset for every x in z.
func relax(act activation.Activation, z, image *interval.Interval) (slope, offset *interval.Interval) {
	prec := z.Prec()
	if !z.IsBounded() || z.IsPoint() {
		return interval.New(prec), image
	}
	// act(x) - slope·x is monotone between these points.
	points := []*interval.Interval{interval.New(prec).SetFloat(z.Lo()), interval.New(prec).SetFloat(z.Hi())}
	at := func(x *interval.Interval) *interval.Interval { return act.Enclose(interval.New(prec), x) }
	slope = Slopes(act, z)
	chosen := slope.Lo()
	if f, ok := act.Linear(); ok {
		chord := interval.New(prec).Sub(at(points[1]), at(points[0]))
		chord.Quo(chord, interval.New(prec).Sub(points[1], points[0]))
		chosen, _ = chord.Intersect(chord, slope).MidRad()
		for _, knot := range f.Knots() {
			if z.ContainsRat(knot.X) {
				points = append(points, interval.New(prec).SetRat(knot.X))
			}
		}
	}
	slope = interval.New(prec).SetFloat(chosen)
	for i, x := range points {
		y := at(x)
		if y.Sub(y, x.Mul(x, slope)); i == 0 {
			offset = y
		}
		offset.Hull(offset, y)
	}
	return slope, offset
}

// Slopes encloses (act(x) - act(y))/(x - y) for all distinct x and y in z.
func Slopes(act activation.Activation, z *interval.Interval) *interval.Interval {
	prec := z.Prec()
	constant := func(r *big.Rat) *interval.Interval { return interval.New(prec).SetRat(r) }
	s := interval.New(prec)
	if f, ok := act.Linear(); ok {
		return slopesOf(f.Restrict(Span(z)), prec)
	}
	if e, ok := act.Exponential(); ok {
		if z.Lo().Sign() >= 0 {
			return constant(e.Slope)
		}
		s.Exp(s.Mul(s.Min(s, z), constant(e.Rate)))
		if s.Mul(s, constant(new(big.Rat).Mul(e.Scale, e.Rate))); z.Hi().Sign() > 0 {
			s.Hull(s, constant(e.Slope))
		}
		return s
	}
	return act.Slopes(s, z)
}

func slopesOf(f *piecewise.Func, prec uint) *interval.Interval {
	hull := interval.New(prec).SetRat(f.LeftSlope())
	for i := 1; i < f.Pieces(); i++ {
		slope, _ := f.Piece(i)
		hull.Hull(hull, interval.New(prec).SetRat(slope))
	}
	return hull
}
