package chain

import (
	"context"
	"math"
	"math/big"
	"math/bits"
	"sync/atomic"

	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/number"
)

// Interpolation describes the chain of Appendix B.3. Layer i, counted from 1, is an ELU with
// its knee at -(i-1)·Drop, whose scale k_i makes the chain meet the line Slope·x at height -i·Drop.
type Interpolation struct {
	// Slope and Drop are positive.
	Slope, Drop *big.Rat
	Depth       int
	// Tol is how far, relatively, the rounding of the k_i may move the chain's distance from the line.
	Tol *big.Rat
	// Progress, if set, gets the count of finished layers a few times a second.
	Progress func(done int64)
}

// Scales returns the k_i as short numbers. Each is computed from the rounded earlier ones,
// and so makes up for their rounding, which would otherwise grow exponentially along the chain.
//
// The error is ErrPrecision, or the context's together with the scales found by then.
func (c Interpolation) Scales(ctx context.Context) ([]*big.Rat, error) {
	b := builder{Interpolation: c, stride: new(big.Rat).Quo(c.Drop, c.Slope)}
	// The chain strays from the line by about Drop·stride/8, and is about Drop/stride above
	// its floor. Rounding may also add up along it.
	fineness := int(max(-log2Rat(b.stride), 0))
	common := number.ToleranceBits(c.Tol) + fineness + max(bits.Len(uint(c.Depth)), 14)
	b.keptBits, b.bits = common+6, common+fineness+8

	// The floors lose a factor e for each unit of length.
	length, _ := new(big.Rat).Mul(b.stride, big.NewRat(int64(c.Depth-1), 1)).Float64()
	if float64(b.bits)+length*math.Log2E > interval.MaxPrec {
		return nil, ErrPrecision
	}
	b.reserve = reserve(length*math.Log2E) + 32
	b.ladder = newLadder(rounding{bits: b.bits})

	var done atomic.Int64
	if c.Progress != nil {
		defer every(progressPeriod, func() { c.Progress(done.Load()) })()
	}
	scales := make([]*big.Rat, 0, c.Depth)
	for len(scales) < c.Depth {
		err := b.addLayer(ctx)
		if ctx.Err() != nil {
			return scales, ctx.Err()
		} else if err != nil {
			return nil, err
		}
		scales = append(scales, b.layers[len(scales)].scale)
		done.Add(1)
	}
	return scales, nil
}

// builder holds the chain so far. Its numbers only choose the k_i, and prove nothing.
type builder struct {
	Interpolation
	stride *big.Rat // from one node to the next
	// bits is the accuracy of an evaluation, and keptBits that of a k_i.
	bits, keptBits int
	layers         []layer
	floor          floor
	reserve        reserve
	ladder         *ladder
}

func (b *builder) addLayer(ctx context.Context) error {
	count := len(b.layers)
	next := layer{knee: new(big.Rat).Mul(b.Drop, big.NewRat(int64(-count), 1)), rate: big.NewRat(1, 1)}
	node := new(big.Rat).Mul(b.stride, big.NewRat(int64(-count-1), 1))
	if count == 0 {
		return b.addFirst(next, node)
	}
	p := precisionFor(b.bits)
	jet := b.ladder.zeros(1)
	b.ladder.setFloat(&jet[0], p.new().Exp(p.rat(node)).Lo())
	if !b.ladder.climb(ctx, jet, count-1) {
		return ErrPrecision
	}
	gain := b.floor.gain
	height := p.point(p.mul(gain, p.point(jet[0].float())).Lo())
	for !b.addAt(next, height) {
		if !b.reserve.raise() {
			return ErrPrecision
		}
		floors, err := b.reserve.floorsOf(ctx, b.layers, b.bits)
		if err != nil {
			return err
		}
		b.floor = floors[count-1]
	}
	if err := b.ladder.push(gain); err != nil {
		return err
	}
	return b.ladder.composeRuns(ctx, 1)
}

func (b *builder) addFirst(first layer, node *big.Rat) error {
	p := b.reserve.precision(b.bits)
	input := p.rat(node)
	var ok bool
	if first.scale, ok = b.scaleFor(input, p.new().Exp(input)); !ok {
		return ErrPrecision
	}
	b.layers, b.floor = []layer{first}, firstFloor(first, p)
	return nil
}

// addAt adds the layer, given how high the chain so far is above its floor at the node.
// It fails if the floor is not known well enough.
func (b *builder) addAt(next layer, height *interval.Interval) bool {
	p := precision(b.floor.level.Prec())
	gap, ok := b.floor.gap(p.rat(next.knee), p.rat(next.rate), b.bits)
	if !ok {
		return false
	}
	// exp(gap + height) - exp(gap), without cancellation.
	const rough = precision(64)
	clearance := rough.mul(rough.new().Exp(gap), rough.new().Expm1(height))
	if next.scale, ok = b.scaleFor(p.add(gap, height), clearance); !ok {
		return false
	}
	after, ok := b.floor.next(next, b.bits)
	if ok {
		b.layers, b.floor = append(b.layers, next), after
	}
	return ok
}

// scaleFor returns the k with k·expm1(input) = -Drop. The new floor then lies k·clearance below
// the next knee. If that is far less than Drop, the next layer magnifies it again, and k
// needs as many more digits.
func (b *builder) scaleFor(input, clearance *interval.Interval) (*big.Rat, bool) {
	kept := float64(b.keptBits)
	if len(b.layers)+1 < b.Depth {
		kept += max(min(log2(input.Mag()), 0)-log2(clearance.Hi()), 0)
	}
	if kept > interval.MaxPrec {
		return nil, false
	}
	p := precisionFor(int(kept))
	k := p.quo(p.rat(new(big.Rat).Neg(b.Drop)), p.new().Expm1(input))
	if k.Lo().Sign() <= 0 || !k.IsBounded() || log2Width(k) > log2(k.Lo())-kept {
		return nil, false
	}
	play := p.new().Scale2(k, -int(kept))
	least, _ := p.sub(k, play).Lo().Rat(nil)
	most, _ := p.add(k, play).Hi().Rat(nil)
	if least.Cmp(b.Drop) <= 0 && b.Drop.Cmp(most) <= 0 {
		// The error is then all but Drop, and a k rounded up would take it past that.
		return new(big.Rat).Set(b.Drop), true
	}
	return number.ShortestDecimal(least, most), true
}
