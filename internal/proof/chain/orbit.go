package chain

import (
	"context"

	"github.com/minwidth/minwidth/interval"
)

// apply encloses Φ on x, or its limit at -∞ if x is nil, layer by layer.
func apply(ctx context.Context, layers []layer, x *interval.Interval, p precision) (*interval.Interval, error) {
	y, knee, factor, below, zero := p.new(), p.new(), p.new(), p.new(), p.new()
	if x == nil {
		y.Sub(knee.SetRat(layers[0].knee), factor.SetRat(layers[0].scale))
		layers = layers[1:]
	} else {
		y.Set(x)
	}
	for _, l := range layers {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if y.Lo().Cmp(knee.SetRat(l.knee).Hi()) >= 0 {
			break // the later knees are no higher
		}
		below.Min(below.Sub(y, knee), zero)
		below.Expm1(below.Mul(below, factor.SetRat(l.rate)))
		y.Add(y.Max(y, knee), below.Mul(below, factor.SetRat(l.scale)))
	}
	return y, nil
}

// floor holds a_j and m_j of F_j = a_j + m_j·W_j.
type floor struct{ level, gain *interval.Interval }

func firstFloor(l layer, p precision) floor {
	scale := p.rat(l.scale)
	return floor{level: p.sub(p.rat(l.knee), scale), gain: scale}
}

// gap encloses r_j·(a_{j-1} - t_j), and reports whether that is known well enough for both
// its exp and its expm1 to be right to the given bits.
func (f floor) gap(knee, rate *interval.Interval, bits int) (*interval.Interval, bool) {
	p := precision(f.level.Prec())
	gap := p.mul(rate, p.sub(f.level, knee))
	return gap, log2Width(gap) <= min(0, log2(gap.Mag()))-float64(bits)
}

// next returns the floor after layer l, or false if the precision falls short of the bits.
func (f floor) next(l layer, bits int) (floor, bool) {
	p := precision(f.level.Prec())
	knee, scale := p.rat(l.knee), p.rat(l.scale)
	gap, ok := f.gap(knee, p.rat(l.rate), bits)
	if !ok {
		return floor{}, false
	}
	// One of exp and expm1 gives the other without cancellation.
	exp, expm1, one := p.new(), p.new(), p.new().SetInt64(1)
	if log2(gap.Mag()) < 0 {
		exp.Add(expm1.Expm1(gap), one)
	} else {
		expm1.Sub(exp.Exp(gap), one)
	}
	return floor{level: expm1.Add(knee, expm1.Mul(expm1, scale)), gain: exp.Mul(exp, scale)}, true
}

// reserve is the extra precision that a chain uses up, found by trial.
type reserve int

func (r reserve) precision(bits int) precision { return precisionFor(bits + int(r)) }

// raise doubles the reserve, unless it has reached the limit.
func (r *reserve) raise() bool {
	if *r >= interval.MaxPrec {
		return false
	}
	*r = min(2**r+64, interval.MaxPrec)
	return true
}

// floorsOf computes the floor after each of the layers, good to the given bits. The last keeps
// its full precision, so that the chain can be continued from it.
func (r *reserve) floorsOf(ctx context.Context, layers []layer, bits int) ([]floor, error) {
	short := precisionFor(bits)
	floors := make([]floor, 1, len(layers))
	floors[0] = firstFloor(layers[0], r.precision(bits))
	for j := 1; j < len(layers); j++ {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		last := floors[j-1]
		next, ok := last.next(layers[j], bits)
		if !ok {
			if !r.raise() {
				return nil, ErrPrecision
			}
			return r.floorsOf(ctx, layers, bits)
		}
		floors[j-1] = floor{short.new().Set(last.level), short.new().Set(last.gain)}
		floors = append(floors, next)
	}
	return floors, nil
}
