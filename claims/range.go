package claims

import (
	"context"
	"math/big"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/internal/cutoff"
	"github.com/minwidth/minwidth/internal/search"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/number"
)

const (
	// negligible is the binary exponent of the length, beside the values, below which a range counts as a point.
	negligible = -256
	// constantWork is spent on each end of a range that looks constant, to show that it is.
	constantWork = search.Patience / 8
)

func (t *task) bits() uint { return uint(number.ToleranceBits(t.options.Tol)) }

// startRange explores both ends before either is searched, as the tolerance rests on their distance.
func (t *task) startRange(ctx context.Context) error {
	ends, isLevel := [2]*task{t, t.other}, true
	for _, end := range ends {
		if err := end.prepare(ctx); err != nil {
			return err
		}
	}
	for _, end := range ends {
		if err := end.open(); err != nil {
			return err
		}
	}
	for _, end := range ends {
		if isLevel = end.search != nil && end.search.Explore(ctx) && isLevel; end.search != nil {
			end.reached.Store(end.search.Lower())
		}
	}
	if !isLevel || t.cover.Tree != "" {
		return nil
	}
	return t.tryConstant(ctx)
}

// length is that of the range between the witnesses, given this end's lower bound. It only grows, so a
// cell that was closed by it stays closed.
func (t *task) length(lower *big.Float) *big.Float {
	length := new(big.Float).SetPrec(64).SetMode(big.ToNegativeInf)
	if other := t.other.reached.Load(); other != nil && !other.IsInf() && !lower.IsInf() {
		interval.AddRounded(length, lower, other)
	}
	return number.Max(length, new(big.Float))
}

// margin leaves 1/16 of the tolerance, so that the witnesses and the bounds can be written with fewer digits.
func (t *task) margin(lower *big.Float) *big.Float {
	margin := new(big.Float).SetPrec(64).SetMode(big.ToNegativeInf)
	margin.SetRat(new(big.Rat).Mul(t.options.Tol, big.NewRat(15, 16)))
	length := t.length(lower)
	if length.Sign() == 0 {
		length.SetMantExp(big.NewFloat(1), lower.MantExp(nil)+negligible)
	}
	return margin.Mul(margin, length)
}

func (t *task) hopeless(lower *big.Float) (cutoff.Reason, search.Work) {
	if t.other.reached.Load() == nil {
		return cutoff.NoPoint, 3 * search.Patience
	}
	length := t.length(lower)
	if length.Sign() == 0 || lower.Sign() != 0 && length.MantExp(nil) < lower.MantExp(nil)+search.Resolution {
		return cutoff.TooNarrow, search.Patience / 4
	}
	return "", 0
}

// tryConstant ends both searches if the value is shown to be one rational throughout.
func (t *task) tryConstant(ctx context.Context) error {
	w, err := t.search.Witness(ctx)
	if w == nil {
		return err
	}
	e, _ := t.try(ctx, w.Point, w.End)
	value := e.Exact
	if value == nil {
		if e.Lower == nil || e.Lower.IsInf() || e.Upper.IsInf() {
			return nil
		}
		low, high := certificate.RatBelow(e.Lower), certificate.RatAbove(e.Upper)
		if low == nil || high == nil {
			return nil
		}
		// Any enclosure holds rationals, but a short one is no accident.
		if value = number.Simplest(low, high); value.Denom().BitLen() > 32 {
			return nil
		}
	}
	ends, bounds := [2]*task{t, t.other}, [2]*big.Rat{value, new(big.Rat).Neg(value)}
	var covers [2]certificate.Cover
	for i, end := range ends {
		tie := end.newSearch(search.Goal{AtMost: bounds[i]})
		tie.Run(ctx, constantWork)
		found, proof := tie.Snapshot()
		if !found.Proved {
			return nil
		}
		covers[i] = coverOf(proof)
	}
	for i, end := range ends {
		end.witness, end.witnessEnd = w.Point, w.End
		end.lower, end.upper, end.cover = bounds[i], bounds[i], covers[i]
		end.search, end.done = nil, true
	}
	return nil
}

// consultRanges ends a claim's task if the ranges decide it by now. Other shards may have got further
// or less far with a range, so a shard takes only refutations from it.
func (t *task) consultRanges(ctx context.Context) error {
	if t.claim == nil || t.claim.Limits == nil || t.done {
		return nil
	}
	found := &certificate.Findings{Ranges: make([][2]certificate.EndFinding, len(t.ranges))}
	for _, limit := range t.claim.Limits {
		end := t.ranges[limit.Range][limit.End]
		if err := end.collect(ctx); err != nil {
			return err
		}
		found.Ranges[limit.Range] = t.rangeFinding(limit.Range)
		if found.LimitVerdict(limit) == certificate.Refuted && end.witness != nil {
			t.try(ctx, end.witness, end.witnessEnd)
		}
	}
	if t.fails || t.options.Shards <= 1 && found.ProvesByRanges(*t.claim) {
		t.holds, t.done, t.search, t.cover = false, true, nil, certificate.Cover{}
	}
	return nil
}
