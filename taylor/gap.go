package taylor

import (
	"math/big"

	"github.com/minwidth/minwidth/activation"
)

// gap bounds how far two versions of an activation are apart at z: by always, plus
// negative + below·|z| where z < 0, plus above·z where z > 0. A nil field is zero.
type gap[T any] struct {
	always, negative, below, above []T
	// relative times the size of the values is added too. They overflow if they pass limit.
	relative, limit []T
	values          imager[T]
	// relativeBelow is added to relative where z < 0.
	relativeBelow []T
	// The gap is lost unless |z| is from smallest to largest.
	smallest, largest []T
}

// on bounds the gap on [low, high].
func (g gap[T]) on(m *machine[T], low, high []T) []T {
	total := m.zero
	if g.always != nil {
		total = g.always
	}
	if g.negative != nil {
		total = m.addUp(total, m.pick(m.zero, low, m.zero, g.negative))
	}
	if g.below != nil {
		total = m.mulAddUp(g.below, m.min(low, m.zero), total)
	}
	if g.above != nil {
		total = m.mulAddUp(g.above, m.max(high, m.zero), total)
	}
	if g.relativeBelow != nil {
		size := m.spanAbs(g.values(m, span[T]{m.min(low, m.zero), m.min(high, m.zero)})).high
		total = m.mulAddUp(g.relativeBelow, size, total)
	}
	if g.relative != nil {
		size := m.spanAbs(g.values(m, span[T]{low, high})).high
		total = m.pick(size, g.limit, m.mulAddUp(g.relative, size, total), m.lost)
	}
	if g.smallest != nil {
		total = m.pick(g.smallest, m.spanAbs(span[T]{low, high}).low, total, m.lost)
	}
	if g.largest != nil {
		total = m.pick(m.spanAbs(span[T]{low, high}).high, g.largest, total, m.lost)
	}
	return total
}

// atLeast returns a lasting bound on the magnitude of the product of the factors.
func (m *machine[T]) atLeast(factors ...*big.Rat) []T {
	product := m.one
	for _, factor := range factors {
		product = m.mulUp(product, m.magnitude(m.rational(factor)))
	}
	return m.lasting(product)
}

// gapBetween is for two activations. It is lost unless they differ only in their parameters.
func (m *machine[T]) gapBetween(a, b activation.Activation) gap[T] {
	if a.Equal(b) {
		return gap[T]{}
	}
	apart := func(x, y *big.Rat) *big.Rat { return new(big.Rat).Sub(x, y) }
	inverse := func(x *big.Rat) *big.Rat { return new(big.Rat).Inv(x) }
	lowA, highA, clampA := a.Clamp()
	lowB, highB, clampB := b.Clamp()
	ea, exponentialA := a.Exponential()
	eb, exponentialB := b.Exponential()
	switch {
	case clampA && clampB && (lowA == nil) == (lowB == nil) && (highA == nil) == (highB == nil):
		always := m.zero
		for _, ends := range [][2]*big.Rat{{lowA, lowB}, {highA, highB}} {
			if ends[0] != nil {
				always = m.max(always, m.atLeast(apart(ends[0], ends[1])))
			}
		}
		return gap[T]{always: m.lasting(always)}
	case exponentialA && exponentialB:
		// For z < 0, |expm1(rz)| < 1, and its derivative in r is below 1/r in size.
		bend := m.max(m.atLeast(inverse(ea.Rate)), m.atLeast(inverse(eb.Rate)))
		negative := m.mulAddUp(bend, m.atLeast(ea.Scale, apart(ea.Rate, eb.Rate)), m.atLeast(apart(ea.Scale, eb.Scale)))
		return gap[T]{negative: m.lasting(negative), above: m.atLeast(apart(ea.Slope, eb.Slope))}
	case a.Kind() == activation.LeakyReLU && b.Kind() == a.Kind():
		return gap[T]{below: m.atLeast(apart(a.Params()[0], b.Params()[0]))}
	case a.Kind() == activation.Softplus && b.Kind() == a.Kind():
		// The derivative of t·log(1+exp(z/t)) in t is an entropy, at most log 2.
		return gap[T]{always: m.atLeast(apart(inverse(a.Params()[0]), inverse(b.Params()[0])))}
	}
	return gap[T]{always: m.lost}
}
