package chain

import (
	"math/big"

	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/number"
)

// piece is the part of one segment on which Φ is one curve.
type piece struct {
	segment, index int
	// peak bounds target - Φ on the piece. kink bounds Φ - target at its left end, unless
	// that is the segment's.
	peak, kink goal
}

// goal is a bound on the error, and the sample that gave it.
type goal struct {
	bound   *big.Float
	segment int
	x       *big.Float // nil until a sample has helped
	// log2Gain is about log₂ of how fast the error can change near x.
	log2Gain float64
}

func (c *piece) worst() *goal {
	if c.kink.bound.Cmp(c.peak.bound) > 0 {
		return &c.kink
	}
	return &c.peak
}

// stretch is a segment in the precision of one pass.
type stretch struct {
	prec             precision
	slope, intercept *interval.Interval
	lo, hi           *interval.Interval // its ends
	bottom, top      *interval.Interval // Φ there
}

func (s *stretch) target(x *interval.Interval) *interval.Interval {
	return s.prec.add(s.prec.mul(s.slope, x), s.intercept)
}

// frame holds the values that Φ can take on a piece of a stretch with positive slope.
type frame struct {
	*stretch
	least, most *interval.Interval // points
	// knee is Φ at the piece's left kink, or nil if there is none in the stretch.
	knee *interval.Interval
}

// frameOf returns false if the layer of that index has no piece in the stretch.
func (s *stretch) frameOf(layers []layer, index int) (frame, bool) {
	f := frame{stretch: s}
	least, most := s.bottom.Lo(), number.Min(s.top.Hi(), s.prec.rat(layers[index].knee).Hi())
	if index+1 < len(layers) {
		if knee := s.prec.rat(layers[index+1].knee); knee.Hi().Cmp(least) >= 0 {
			f.knee, least = knee, number.Max(least, knee.Lo())
		}
	}
	f.least, f.most = s.prec.point(least), s.prec.point(most)
	return f, least.Cmp(most) <= 0
}

// boundByMonotonicity uses only that Φ and the target increase.
func (f frame) boundByMonotonicity(c *piece) {
	c.peak.bound = number.Min(c.peak.bound, f.prec.sub(f.target(f.hi), f.least).Hi())
	if f.knee == nil {
		c.kink.bound = new(big.Float)
	} else {
		c.kink.bound = number.Min(c.kink.bound, f.prec.sub(f.knee, f.target(f.lo)).Hi())
	}
}

// boundBySample tightens both bounds with a sample of the piece's curve, on or off the piece.
func (f frame) boundBySample(c *piece, s sample) {
	tighten := func(g *goal, bound *big.Float) {
		if bound.Cmp(g.bound) < 0 {
			*g = goal{bound, c.segment, s.x.Lo(), f.log2Gain(s)}
		}
	}
	tighten(&c.peak, number.Max(f.underTangent(s, f.least), f.underTangent(s, f.most)))
	if f.knee != nil {
		tighten(&c.kink, f.atKink(s))
	}
}

func (f frame) log2Gain(s sample) float64 { return max(log2(f.slope.Hi()), log2(s.slope.Hi())) + 1 }

// underTangent bounds target - Φ at the point where Φ = y. The curve lies above its tangent,
// so it reaches y no later than the tangent does. The bound is linear in y, so its values at
// the two ends of the frame cover the piece.
func (f frame) underTangent(s sample, y *interval.Interval) *big.Float {
	p := f.prec
	latest := p.add(s.x, p.quo(p.sub(y, s.value), s.slope))
	return p.sub(f.target(latest), y).Hi()
}

// atKink bounds Φ - target at the left kink, by finding a Δ with F(x - Δ) ≤ knee.
//
// F″ increases, so F(x - Δ) ≤ F - F′Δ + F″Δ²/2 with all three taken at x. Put d = (F - knee)/F′
// and κ = d·F″/F′. Then Δ = (1 + λ)d serves if 2λ ≥ κ(1 + λ)², and for κ ≤ 1/4 this holds
// with λ = κ/(2 - 4κ), as it reduces to 9κ ≤ 4.
func (f frame) atKink(s sample) *big.Float {
	p := f.prec
	earliest := s.x
	if excess := p.sub(s.value, f.knee).Hi(); excess.Sign() > 0 {
		slope, one := p.point(s.slope.Lo()), p.new().SetInt64(1)
		d := p.quo(p.point(excess), slope)
		halfKappa := p.quo(p.mul(d, p.point(s.halfCurvature)), slope)
		if halfKappa.Hi().Cmp(big.NewFloat(0.125)) > 0 {
			return infinity()
		}
		lambda := p.quo(halfKappa, p.sub(one, p.new().Scale2(halfKappa, 2)))
		earliest = p.sub(s.x, p.mul(d, p.add(one, lambda)))
	}
	return p.sub(f.knee, f.target(earliest)).Hi()
}
