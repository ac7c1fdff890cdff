package approximate

import (
	"context"
	"math/big"

	"github.com/minwidth/minwidth/approximate/internal/sample"
	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/number"
)

// monotoneMargin returns a number such that no monotone function of one input is closer to the
// target, with its proof, or else nils.
func (j *job) monotoneMargin(ctx context.Context) (*big.Rat, *certificate.TurnProof) {
	trace := j.trace(ctx, max(j.eps, j.size/1e4))
	proof := &certificate.TurnProof{Fall: j.deepestFall(trace, 1), Rise: j.deepestFall(trace, -1)}
	margin, err := proof.Margin(j.Target, j.Domain)
	if err != nil {
		return nil, nil
	}
	return number.Simplest(new(big.Rat).Mul(margin, big.NewRat(999_999, 1_000_000)), margin), proof
}

// deepestFall returns the ends of the deepest fall of sign times the target.
func (j *job) deepestFall(trace []sample.Point, sign float64) (places [2]string) {
	var peak, from, to int
	for i, p := range trace {
		if sign*p.Y[0] > sign*trace[peak].Y[0] {
			peak = i
		}
		if sign*(trace[peak].Y[0]-p.Y[0]) > sign*(trace[from].Y[0]-trace[to].Y[0]) {
			from, to = peak, i
		}
	}
	for k, i := range [2]int{from, to} {
		switch side := j.Domain.Sides[0]; trace[i].U[0] {
		case -1:
			places[k] = side.Lo.String()
		case 1:
			places[k] = side.Hi.String()
		default:
			places[k] = expr.FromFloat64(j.target.Place(trace[i].U)[0]).String()
		}
	}
	return places
}
