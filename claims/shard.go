package claims

import (
	"fmt"
	"math/big"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/internal/cutoff"
	"github.com/minwidth/minwidth/internal/search"
	"github.com/minwidth/minwidth/taylor"
)

// MaxShards is the most shards of one run.
const MaxShards = 4096

func validateShard(index, count int) error {
	switch {
	case count > MaxShards:
		return fmt.Errorf("shard %d/%d is past the limit of %d shards; use fewer", index, count, MaxShards)
	case (index != 0 || count != 0) && (index < 1 || index > count):
		return fmt.Errorf("there is no shard %d/%d; give I/N with I from 1 to N", index, count)
	}
	return nil
}

func (r *run) shardReason() cutoff.Reason {
	if r.options.Shards <= 1 {
		return ""
	}
	return cutoff.Reason(fmt.Sprintf("shard %d/%d is done; merge it with the others", r.options.Shard,
		r.options.Shards))
}

// firstCells says how a task opens its box: as an earlier run left it, as this shard's share, or whole.
func (t *task) firstCells() (start search.Start, err error) {
	variables := len(taylor.Varying(t.problem.Sides))
	if start.Partial = t.options.Shards > 1 && t != t.domain; start.Partial {
		start.Tree = search.ShardTree(t.options.Shard, t.options.Shards, variables)
	}
	if t.cover.Tree == "" {
		return start, nil
	}
	start.Tree, start.Settings = t.cover.Tree, t.cover.Settings
	if start.Closed, start.Bounded, _, err = workOf(t.cover); err == nil {
		err = t.cover.Validate(t.problem)
	}
	if err != nil {
		return start, fmt.Errorf("cannot resume: %w", err)
	}
	if t.other == nil {
		// The claim holds on its closed leaves, even where a tie left their bound at 0. Any negative
		// bound says so, but -Inf would also say that they lie outside the domain.
		start.Closed, start.KeepClosed = big.NewFloat(-1), true
	} else if closed := certificate.RatAbove(start.Closed); closed != nil && t.lower != nil && t.other.lower != nil {
		// Allow the whole tolerance, since a witness loses a little of it when it is written.
		allowed := new(big.Rat).Add(t.lower, t.other.lower)
		start.KeepClosed = closed.Cmp(allowed.Add(allowed.Mul(allowed, t.options.Tol), t.lower)) <= 0
	}
	return start, nil
}
