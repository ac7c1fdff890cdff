package certificate

import (
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/internal/cutoff"
)

// Verdict is what bounds say of a question. [Question.Verdict] is the one rule that gives it.
type Verdict string

// The verdicts.
const (
	Proved    Verdict = "proved"    // the claim holds
	Enclosed  Verdict = "enclosed"  // there is no claim, and the tolerance is met
	Refuted   Verdict = "refuted"   // the claim is false
	Undecided Verdict = "undecided" // the bounds do not answer the question
)

// Reason says why work ended before its goal, and is empty if it did not.
type Reason = cutoff.Reason

// Relation is how a claim compares a quantity with eps.
type Relation int

// The relations.
const (
	AtMost Relation = iota
	LessThan
	AtLeast
	MoreThan
)

// holds takes the sign of the quantity minus eps.
func (r Relation) holds(sign int) bool {
	return [...]bool{AtMost: sign <= 0, LessThan: sign < 0, AtLeast: sign >= 0, MoreThan: sign > 0}[r]
}

// Question asks about one quantity, such as a sup or a least distance.
type Question struct {
	// Eps, if set, claims that the quantity stands in Relation to it.
	Relation Relation
	Eps      *big.Rat
	// Tol asks for upper - lower ≤ Tol·|upper|. It may be nil.
	Tol *big.Rat
}

// Bounds is what has been proved of a quantity.
type Bounds struct {
	// Lower and Upper are for real arithmetic. Where a rounded Upper exceeds eps, but the quantity
	// is known not to, pass eps itself.
	Lower, Upper Bound
	// Allowance, if set, is the most by which float32 moves the quantity. A proof must leave room
	// for it; a refutation and the tolerance speak of real arithmetic.
	Allowance *big.Rat
	// Unbounded says that the quantity is infinite. Only Lower, which a witness shows, refutes.
	Unbounded bool
	// MayBeEmpty says that no point of the domain is known. Nothing is then decided, so that a
	// mistyped constraint yields no proof.
	MayBeEmpty bool
}

// Verdict judges true bounds, exactly. A claim is proved if it holds at both bounds, and so between
// them, and refuted if it fails at both.
func (q Question) Verdict(b Bounds) Verdict {
	switch {
	case b.MayBeEmpty:
		return Undecided
	case q.Eps == nil && (b.Unbounded || q.IsTight(b)):
		return Enclosed
	case q.Eps == nil:
		return Undecided
	}
	holdsAt := func(bound Bound, eps *big.Rat) bool { return q.Relation.holds(bound.Cmp(RatBound(eps))) }
	if !holdsAt(b.Lower, q.Eps) && !holdsAt(b.Upper, q.Eps) {
		return Refuted
	}
	forLower, forUpper := q.Eps, q.Eps
	if b.Allowance != nil {
		forLower, forUpper = new(big.Rat).Add(q.Eps, b.Allowance), new(big.Rat).Sub(q.Eps, b.Allowance)
	}
	if holdsAt(b.Lower, forLower) && holdsAt(b.Upper, forUpper) {
		return Proved
	}
	return Undecided
}

// DefaultTol is the relative tolerance of a question that names none.
func DefaultTol() *big.Rat { return big.NewRat(1, 1000) }

// Tolerance is Tol, or its default.
func (q Question) Tolerance() *big.Rat {
	if q.Tol == nil {
		return DefaultTol()
	}
	return q.Tol
}

// IsTight reports whether the bounds are finite and meet the tolerance.
func (q Question) IsTight(b Bounds) bool {
	if b.Upper.isInf() || b.Lower.isInf() {
		return false
	}
	factor := big.NewRat(int64(-b.Upper.sign()), 1)
	factor.Mul(factor, q.Tolerance())
	factor.Add(factor, big.NewRat(1, 1))
	return b.Lower.Cmp(b.Upper.times(factor)) >= 0
}

// IsAnswered reports whether the bounds give all that was asked: a verdict, and the tolerance if
// one was named. Work that ends otherwise owes a [Reason].
func (q Question) IsAnswered(b Bounds) bool {
	return q.Verdict(b) != Undecided && (q.Tol == nil || b.Unbounded || q.IsTight(b))
}

// Overall is the verdict on several questions together: refuted if any is, otherwise undecided if
// any is, otherwise proved, or enclosed if none makes a claim.
func Overall(verdicts ...Verdict) Verdict {
	for _, verdict := range []Verdict{Refuted, Undecided, Proved} {
		if slices.Contains(verdicts, verdict) {
			return verdict
		}
	}
	return Enclosed
}
