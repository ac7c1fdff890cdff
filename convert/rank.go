package convert

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/number"
)

// fillRank perturbs a draft until every matrix has full rank, with the error still within eps.
// The perturbation is about as large as eps allows, which keeps the matrices far from singular.
func (j *job) fillRank(ctx context.Context, base *draft) (*draft, error) {
	var lacking []int
	for l := range base.net.Layers {
		if base.net.Layers[l].FullRank(ctx) != network.RankFull {
			lacking = append(lacking, l)
		}
	}
	d := *base
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case len(lacking) == 0:
		d.names = append(d.names, "every matrix had full rank already")
		return &d, nil
	case j.eps.Sign() == 0 || !j.domain.Bounded():
		return nil, fmt.Errorf("matrix %d lacks full rank, and perturbing it needs a bounded domain and an eps above 0; give both", lacking[0]+1)
	}
	d.names = append(d.names, fmt.Sprintf("%d of %d matrices perturbed (Theorem 8)", len(lacking), len(base.net.Layers)))
	room := interval.New(j.prec).SetRat(j.eps)
	goal := log2Float(room.Sub(room, interval.New(j.prec).SetFloat(base.upper)).Mag()) - 1

	// The bound grows about in proportion to a small perturbation, and faster with a large one.
	const attempts = 16
	size := min(goal, -4)
	for attempt := 0; attempt < attempts && size > -interval.MaxPrec/2; attempt++ {
		d.net = &network.Network{Layers: slices.Clone(base.net.Layers)}
		d.proof.Precision = min(base.proof.Precision+uint(-size), interval.MaxPrec)
		for _, l := range lacking {
			if err := perturb(ctx, &d.net.Layers[l], size, d.proof.Precision); err != nil {
				return nil, fmt.Errorf("matrix %d: %w", l+1, err)
			}
		}
		if err := j.bound(ctx, &d); err != nil || isWithin(d.upper, j.eps) {
			return &d, err
		}
		added := interval.SubRounded(new(big.Float).SetPrec(64), d.upper, base.upper)
		size += min(max(goal-log2Float(added), -64*math.Exp2(float64(attempt))), -1)
	}
	return nil, errors.New("no perturbation was proved to stay within eps; raise eps or shrink the domain")
}

// perturb adds to the diagonal a number t, about 2^size times the largest weight. The leading
// square minor is then a monic polynomial in t, so few t fail.
func perturb(ctx context.Context, l *network.Layer, size float64, prec uint) error {
	largest := (&network.Network{Layers: []network.Layer{*l}}).LargestWeight()
	t := exp2(size + log2(rational(largest, prec)))
	weights, order := l.Weights, min(l.Inputs, l.Outputs)
	l.Weights = slices.Clone(weights)
	for range order + 1 {
		for n := range order {
			w := rational(weights[n*l.Inputs+n], prec)
			l.Row(n)[n] = expr.FromRat(w.Add(w, t))
		}
		if l.FullRank(ctx) == network.RankFull || ctx.Err() != nil {
			return ctx.Err()
		}
		t = number.ShortestDecimal(scaled(t, 1, 2), scaled(t, 9, 10))
	}
	return errors.New("its irrational entries hide its rank; round them to decimals")
}
