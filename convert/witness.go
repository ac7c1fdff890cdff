package convert

import (
	"context"
	"math/big"
	"math/rand/v2"

	"github.com/minwidth/minwidth/certificate/composed"
	"github.com/minwidth/minwidth/expr"
)

// findWitness tries the centre of the domain, corners and random points, and returns the one
// with the greatest proved distance. With firstOnly it takes the first that is in the domain.
func findWitness(ctx context.Context, claim composed.Claim, prec uint, firstOnly bool) (lower *big.Float, witness []expr.Const) {
	const products, mostPoints, mostDraws = 1 << 19, 64, 4096
	points := min(max(products/(claim.Old.Parameters()+claim.New.Parameters()), 2), mostPoints)
	random := rand.New(rand.NewPCG(1, 2))
	lower = new(big.Float)
	for draw := 0; draw < mostDraws && points > 0; draw++ {
		claim.Witness = make([]expr.Const, len(claim.Domain.Sides))
		for i, side := range claim.Domain.Sides {
			share := []int64{random.Int64N(2) * steps, random.Int64N(steps + 1)}[draw%2]
			if draw == 0 {
				share = steps / 2
			}
			claim.Witness[i] = along(side, share, prec)
		}
		if !claim.Domain.Contains(claim.Witness) {
			continue
		}
		if witness == nil {
			witness = claim.Witness
		}
		if firstOnly {
			break
		}
		distance, err := composed.DistanceAt(ctx, claim, prec)
		if err != nil {
			break
		}
		if points--; distance.Cmp(lower) > 0 {
			lower, witness = distance, claim.Witness
		}
	}
	return lower, witness
}

// steps is how finely a side is sampled.
const steps = 1000

// along returns the point that many steps along a side. An infinite side counts as 20 long.
func along(side expr.Side, share int64, prec uint) expr.Const {
	lo, length := big.NewRat(-10, 1), big.NewRat(20, 1)
	switch {
	case side.Lo != nil && (share == 0 || side.IsFlat()):
		return *side.Lo
	case side.Hi != nil && share == steps:
		return *side.Hi
	case side.Lo != nil:
		if lo = rational(*side.Lo, prec); side.Hi != nil {
			length.Sub(rational(*side.Hi, prec), lo)
		}
	case side.Hi != nil:
		lo.Sub(rational(*side.Hi, prec), length)
	}
	return expr.FromRat(lo.Add(lo, scaled(length, share, steps)))
}
