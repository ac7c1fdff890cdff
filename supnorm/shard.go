package supnorm

import (
	"fmt"
)

// Shard is the Index-th of Count shares of a search, counted from 1. The shards of one problem
// need no communication, and [Merge] joins their certificates.
type Shard struct{ Index, Count int }

// MaxShards is the most shards of one problem.
const MaxShards = 4096

func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Index, s.Count) }

func (s Shard) validate() error {
	switch {
	case s.Count > MaxShards:
		return fmt.Errorf("shard %s is past the limit of %d shards; use fewer", s, MaxShards)
	case s != Shard{} && (s.Index < 1 || s.Index > s.Count):
		return fmt.Errorf("there is no shard %s; give I/N with I from 1 to N", s)
	}
	return nil
}

// isPartial reports whether other shards have some of the domain.
func (r *recorder) isPartial() bool { return r != nil && r.Shard.Count > 1 }

// confine turns a result about the share into one about the whole domain, of which a shard
// knows only a lower bound.
func (s Shard) confine(result *Result) {
	claim, work := &result.Certificate.Claim, &result.Certificate.Proof.Work
	work.Shards, work.Present, work.Upper, work.Unbounded = s.Count, []int{s.Index}, claim.Upper, claim.Unbounded
	if s.Count == 1 {
		return
	}
	claim.Upper, claim.Unbounded = "inf", false
	result.Upper, result.Exact, result.Unbounded = infinity(), nil, false
	if result.Verdict != Refuted {
		result.Verdict = Undecided
		if result.Reason == "" {
			result.Reason = Reason(fmt.Sprintf("shard %s is done; merge it with the others", s))
		}
	}
}
