package soak

import (
	"math"
	"math/big"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/supnorm"
)

// errorAt encloses the error at a point by plain interval arithmetic, which shares nothing with
// Taylor models or float64. It raises the precision until the enclosure is good enough, or to a limit.
func errorAt(p supnorm.Problem, point []expr.Const, enough func(*interval.Interval) bool) *interval.Interval {
	for prec := uint(128); ; prec *= 4 {
		box := make([]*interval.Interval, len(point))
		for i, c := range point {
			box[i] = c.Enclose(interval.New(prec))
		}
		worst, targets := interval.New(prec), p.Target.Enclose(box, prec)
		for k, output := range p.Network.Enclose(box, prec) {
			worst.Max(worst, output.Abs(output.Sub(output, targets[k])))
		}
		if enough(worst) || prec >= 2048 {
			return worst
		}
	}
}

// points returns a few points of the domain: corners, middles and others.
func (s source) points(domain *expr.Domain) (points [][]expr.Const) {
	for range 8 {
		point := make([]expr.Const, len(domain.Sides))
		for i, side := range domain.Sides {
			point[i] = s.coordinate(side)
		}
		if domain.Contains(point) {
			points = append(points, point)
		}
	}
	return points
}

func (s source) coordinate(side expr.Side) expr.Const {
	if end := []*expr.Const{side.Lo, side.Hi, nil, nil}[s.IntN(4)]; end != nil {
		return *end
	}
	if side.Lo == nil || side.Hi == nil {
		return expr.FromFloat64(s.NormFloat64() * math.Pow10(s.IntN(1<<s.IntN(6))))
	}
	if side.IsFlat() {
		return *side.Lo
	}
	steps := int64(1) << []int{2, 4, 30}[s.IntN(3)]
	low, x := roughly(*side.Lo), roughly(*side.Hi)
	x.Sub(x, low).Mul(x, big.NewRat(s.Int64N(steps), steps))
	return expr.FromRat(x.Add(x, low))
}

// neighbours returns points of the domain near a witness, where an upper bound is most at risk.
func (s source) neighbours(domain *expr.Domain, witness []expr.Const) (points [][]expr.Const) {
	for _, far := range s.points(domain) {
		share := big.NewRat(1, 1<<s.between(3, 40))
		for i, c := range witness {
			from, x := roughly(c), roughly(far[i])
			far[i] = expr.FromRat(x.Add(from, x.Mul(x.Sub(x, from), share)))
		}
		if len(points) < 3 && domain.Contains(far) {
			points = append(points, far)
		}
	}
	return points
}

func roughly(c expr.Const) *big.Rat {
	if r, ok := c.Rat(); ok {
		return new(big.Rat).Set(r)
	}
	r, _ := c.Enclose(interval.New(128)).Lo().Rat(nil)
	return r
}
