package certificate

import (
	"bytes"
	"cmp"
	"math/big"
	"reflect"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/certificate/crossing"
	"github.com/minwidth/minwidth/certificate/fit"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/number"
)

// Outranks reports whether f is about the same problem as the certificate of a run that did not
// finish, and says more, so that the other should not replace it. It compares claims and checks no
// proof. A file that is damaged outranks nothing.
func (f *File) Outranks(unfinished *File) bool {
	if f.Kind != unfinished.Kind || !f.Intact() {
		return false
	}
	switch f.Kind {
	case KindSup:
		old, later := readRanked(f), readRanked(unfinished)
		return old.sameGoal(later) && bytes.Equal(old.claim.Network, later.claim.Network) && old.outranks(later)
	case KindClaims:
		return claimsOutrank(f, unfinished)
	case KindFit:
		return outranksAs(f, unfinished, fitOutranks)
	case KindCrossing:
		return outranksAs(f, unfinished, crossingOutranks)
	case KindTurn:
		return outranksAs(f, unfinished, func(old, later TurnClaim) bool {
			return sameMap(old.Target, old.Domain, later.Target, later.Domain) &&
				cmpMargins(old.Margin, later.Margin) > 0
		})
	}
	return false
}

// HasCloserNetwork is like [File.Outranks] where the network is the result and not a part of the
// problem: f gives a smaller upper bound for the same target and domain, with that kind of activation.
func (f *File) HasCloserNetwork(unfinished *File, kind activation.Kind) bool {
	old, later := readRanked(f), readRanked(unfinished)
	if !f.Intact() || !old.sameGoal(later) || cmpUpper(old.Upper, later.Upper) >= 0 {
		return false
	}
	net, err := network.ParseJSON(old.claim.Network)
	return err == nil && net.UsesOnly(kind)
}

// Finished reports whether the claim answers all that it asks: its eps, and its tolerance if it names one.
func (s *Sup) Finished() bool {
	f, err := s.Claim.Finding()
	return err == nil && f.Finished()
}

// Finished is as [Sup.Finished].
func (f Finding) Finished() bool {
	return f.Question().IsAnswered(f.Bounds())
}

// answers reports whether the bounds of f would finish the question of other.
func (f Finding) answers(other Finding) bool {
	if other.Allowance != nil && (f.Allowance == nil || f.Arithmetic != other.Arithmetic) {
		return false
	}
	f.Eps, f.Tol, f.Allowance = other.Eps, other.Tol, other.Allowance
	return f.Finished()
}

// gap is nil if infinite.
func (f Finding) gap() *big.Rat {
	if f.Upper == nil {
		return nil
	}
	return new(big.Rat).Sub(f.Upper, f.Lower)
}

// cmpUpper compares numbers that are nil if infinite.
func cmpUpper(a, b *big.Rat) int {
	switch {
	case a != nil && b != nil:
		return a.Cmp(b)
	case a != nil:
		return -1
	case b != nil:
		return 1
	}
	return 0
}

// ranked is what ranking needs of a certificate of [KindSup].
type ranked struct {
	Finding
	claim Claim
	work  Work
	// share has the bounds that would hold if the shards present were everything.
	share Finding
}

// readRanked returns nil for another kind, or a claim that cannot be read.
func readRanked(f *File) *ranked {
	sup, err := f.Sup()
	if err != nil {
		return nil
	}
	finding, err := sup.Claim.Finding()
	if err != nil {
		return nil
	}
	r := &ranked{finding, sup.Claim, sup.Proof.Work, finding}
	_, _ = r.claim.Network.Compact(), r.claim.Against.Compact() // only an absent one fails
	if r.isPartial() {
		sup.Claim.Upper, sup.Claim.Unbounded = r.work.Upper, r.work.Unbounded
		if r.share, err = sup.Claim.Finding(); err != nil {
			return nil
		}
	}
	return r
}

func (r *ranked) isPartial() bool { return len(r.work.Present) < r.work.Shards }

// covers reports whether r's share of the domain includes that of other.
func (r *ranked) covers(other *ranked) bool {
	lacks := func(shard int) bool { return !slices.Contains(r.work.Present, shard) }
	return !r.isPartial() || r.work.Shards == other.work.Shards && !slices.ContainsFunc(other.work.Present, lacks)
}

// sameGoal compares the problems, but for their networks.
func (r *ranked) sameGoal(other *ranked) bool {
	return r != nil && other != nil && bytes.Equal(r.claim.Against, other.claim.Against) &&
		sameMap(r.claim.Target, r.claim.Domain, other.claim.Target, other.claim.Domain)
}

func (r *ranked) outranks(later *ranked) bool {
	switch {
	case !r.covers(later) && !later.covers(r):
		return false // another share is another problem
	case !later.covers(r):
		return r.share.Finished() || cmpUpper(r.share.gap(), later.share.gap()) <= 0
	case later.share.Finished():
		return false
	case r.share.Finished():
		return !later.share.answers(r.share) || later.work.Boxes <= r.work.Boxes
	case r.work.Boxes > 0 && later.work.Boxes > r.work.Boxes:
		return false // more of one search is progress, even where the printed bounds do not show it
	}
	byGap := cmpUpper(r.share.gap(), later.share.gap())
	return cmp.Or(byGap, later.Lower.Cmp(r.Lower), cmp.Compare(later.work.Boxes, r.work.Boxes)) < 0
}

// sameMap compares two targets on their domains, however they are spelled. Both targets may be empty.
func sameMap(targetA, domainA, targetB, domainB string) bool {
	if targetA == targetB && domainA == domainB {
		return true
	}
	a, errA := expr.ParseDomain(domainA)
	b, errB := expr.ParseDomain(domainB)
	if errA != nil || errB != nil || a.String() != b.String() {
		return false
	}
	f, errA := expr.ParseTarget(targetA, len(a.Sides))
	g, errB := expr.ParseTarget(targetB, len(b.Sides))
	return targetA == targetB || errA == nil && errB == nil && f.String() == g.String()
}

// outranksAs reads of two claims only the keys that C has.
func outranksAs[C any](old, later *File, outranks func(old, later C) bool) bool {
	var a, b C
	return json.Unmarshal(old.Claim, &a) == nil && json.Unmarshal(later.Claim, &b) == nil && outranks(a, b)
}

// fitOutranks reports whether the later claim is weaker at either end.
func fitOutranks(old, later fit.Claim) bool {
	weaker := cmpSurds(old.Lower, later.Lower) > 0 || cmpSurds(old.Upper, later.Upper) < 0
	old.Lower, old.Upper = later.Lower, later.Upper
	return old == later && weaker
}

// cmpSurds takes a bound that is no surd to be infinite.
func cmpSurds(a, b string) int {
	x, errA := fit.ParseSurd(a)
	y, errB := fit.ParseSurd(b)
	switch {
	case errA == nil && errB == nil:
		return x.Cmp(y)
	case errA == nil:
		return -1
	case errB == nil:
		return 1
	}
	return 0
}

// rankedCrossing has the margin of a target, and that of a network's collision if one was sought.
type rankedCrossing struct {
	crossing.Claim
	Collision struct {
		Margin string `json:"margin"`
	} `json:"collision"`
}

func crossingOutranks(old, later rankedCrossing) bool {
	if old.Width != later.Width || !reflect.DeepEqual(old.Product, later.Product) ||
		!sameMap(old.Target, old.Domain, later.Target, later.Domain) {
		return false
	}
	byMargin := cmpMargins(old.Margin, later.Margin)
	if cmpMargins(later.Collision.Margin, "0") > 0 {
		return byMargin > 0
	}
	return cmpMargins(old.Collision.Margin, "0") > 0 || byMargin >= 0 && cmpMargins(old.Margin, "0") > 0
}

// cmpMargins takes an absent margin to be 0.
func cmpMargins(a, b string) int {
	value := func(text string) *big.Rat {
		if margin, err := number.ParseRat(text); err == nil {
			return margin
		}
		return new(big.Rat)
	}
	return value(a).Cmp(value(b))
}
