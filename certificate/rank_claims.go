package certificate

import (
	"bytes"
	"maps"
	"math/big"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/minwidth/minwidth/number"
)

// Difference names a part of what is asked in which two claims differ, or returns "".
func (c *ClaimsClaim) Difference(other *ClaimsClaim) string {
	sameText := func(a, b jsontext.Value) bool {
		a, b = a.Clone(), b.Clone()
		return a.Compact() == nil && b.Compact() == nil && bytes.Equal(a, b)
	}
	switch {
	case !c.Source.ReadsLike(&other.Source):
		return "text"
	case !maps.Equal(c.Source.Tables, other.Source.Tables):
		return "table"
	case !maps.EqualFunc(c.Networks, other.Networks, sameText):
		return "network"
	case (c.Float32 == nil) != (other.Float32 == nil),
		c.Float32 != nil && c.Float32.Arithmetic != other.Float32.Arithmetic:
		return "arithmetic"
	}
	return ""
}

// Finished reports whether the run that made the certificate had nothing left to do.
func (c *Claims) Finished() bool {
	return !slices.ContainsFunc(slices.Concat(c.Proof.Covers, c.Proof.Float32),
		func(cover Cover) bool { return !cover.Done })
}

func claimsOutrank(oldFile, laterFile *File) bool {
	old, oldErr := oldFile.Claims()
	later, laterErr := laterFile.Claims()
	if oldErr != nil || laterErr != nil || old.Claim.Difference(&later.Claim) != "" {
		return false
	}
	oldShare, laterShare := ranked{work: old.Proof.Work}, ranked{work: later.Proof.Work}
	switch {
	case !oldShare.covers(&laterShare):
		return laterShare.covers(&oldShare) && old.Proof.Work.Boxes > later.Proof.Work.Boxes
	case old.Claim.Answers.knowsMoreThan(&later.Claim.Answers):
		return true
	case old.Claim.Float32.knowsMoreThan(later.Claim.Float32):
		return true
	case !laterShare.covers(&oldShare) && old.Finished():
		return true
	}
	return !later.Claim.Answers.knowsMoreThan(&old.Claim.Answers) && old.Proof.Work.Boxes > later.Proof.Work.Boxes
}

// knowsMoreThan takes both nil, or neither.
func (a *Float32Answers) knowsMoreThan(b *Float32Answers) bool {
	return a != nil && a.Answers != nil && (b.Answers == nil || a.Answers.knowsMoreThan(b.Answers))
}

// knowsMoreThan reports whether a decides a claim that b does not, or encloses an end of a range far
// more closely. The digits that bounds are written with do not count.
func (a *Answers) knowsMoreThan(b *Answers) bool {
	isDecided := func(c ClaimAnswer) bool { return c.Holds || len(c.Witness) > 0 }
	for i := range min(len(a.Claims), len(b.Claims)) {
		if isDecided(a.Claims[i]) && !isDecided(b.Claims[i]) {
			return true
		}
	}
	gap := func(e EndAnswer, factor int64) *big.Rat {
		lower, lowerErr := number.ParseRat(e.Lower)
		upper, upperErr := number.ParseRat(e.Upper)
		if lowerErr != nil || upperErr != nil {
			return nil
		}
		return upper.Mul(upper.Sub(upper, lower), big.NewRat(factor, 1))
	}
	for i := range min(len(a.Ranges), len(b.Ranges)) {
		own, other := a.Ranges[i], b.Ranges[i]
		widest := func(r RangeAnswer, factor int64) *big.Rat {
			return slices.MaxFunc([]*big.Rat{gap(r.Min, factor), gap(r.Max, factor)}, cmpUpper)
		}
		if cmpUpper(widest(own, 2), widest(other, 1)) < 0 {
			return true
		}
	}
	return false
}
