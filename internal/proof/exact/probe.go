package exact

import (
	"math/big"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/interval"
)

// The work allowed to the algebra, counted in terms, and long ones several times.
const (
	briefWork    = 30_000  // some tens of milliseconds
	thoroughWork = 600_000 // under a second
)

// workWorthDoing looks at net - target in a few points of the box. Nearly always it visibly
// varies, and no algebra is needed. If it visibly stays put, only algebra can settle the
// problem, which is worth more time.
func workWorthDoing(net graph.Function, target *expr.Program, sides []expr.Side) int {
	const maxParameters, maxNeurons, prec = 100_000, 3000, 128
	if net.Parameters() > maxParameters || net.Width()*net.Depth() > maxNeurons {
		return briefWork
	}
	common := make([]*interval.Interval, net.Outputs())
	for i := range common {
		common[i] = interval.New(prec).SetEntire()
	}
	work, sharp := thoroughWork, big.NewFloat(0x1p-40)
	// Two scattered points, and then two opposite corners.
	for _, walk := range []struct{ share, step float64 }{{0.382, 0.618}, {0.854, 0.414}, {0, 0}, {1, 0}} {
		box := make([]*interval.Interval, len(sides))
		for i, side := range sides {
			box[i] = pointAlong(side, walk.share, prec)
			if walk.share += walk.step; walk.share > 1 {
				walk.share--
			}
		}
		outputs := net.Enclose(box, prec)
		for i, wanted := range target.Enclose(box, prec) {
			difference := interval.New(prec).Sub(outputs[i], wanted)
			if difference.Defined() && common[i].Intersect(common[i], difference).IsEmpty() {
				return 0
			}
			if _, radius := difference.MidRad(); radius.Cmp(sharp) > 0 {
				work = briefWork
			}
		}
	}
	return work
}

// pointAlong encloses a point of side, for a share between 0 and 1.
func pointAlong(side expr.Side, share float64, prec uint) *interval.Interval {
	z := interval.New(prec).SetFloat64(share)
	end := func(c *expr.Const) *interval.Interval { return c.Enclose(interval.New(prec)) }
	switch {
	case side.Lo != nil && side.Hi != nil:
		return z.Mul(z, interval.New(prec).Sub(end(side.Hi), end(side.Lo))).Add(z, end(side.Lo))
	case side.Lo != nil:
		return z.Add(end(side.Lo), z)
	case side.Hi != nil:
		return z.Sub(end(side.Hi), z)
	}
	return z.SetFloat64(16*share - 8)
}
