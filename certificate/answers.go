package certificate

import (
	"errors"
	"fmt"
	"math/big"

	"github.com/minwidth/minwidth/claims/spec"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/number"
)

// Answers is what is known of the claims and ranges of a [spec.Spec], as it is written.
type Answers struct {
	// Point shows that the domain is not empty. Without it no claim is proved.
	Point []string `json:"point"`
	// PointEnd, like each WitnessEnd, is as the WitnessEnd of a [Claim].
	PointEnd []string      `json:"point_end,omitempty"`
	Claims   []ClaimAnswer `json:"claims"`
	Ranges   []RangeAnswer `json:"ranges"`
}

// ClaimAnswer says that a claim holds, or fails at the witness, or neither.
type ClaimAnswer struct {
	Holds      bool     `json:"holds,omitzero"`
	Witness    []string `json:"witness,omitempty"`
	WitnessEnd []string `json:"witness_end,omitempty"`
}

// RangeAnswer encloses the least and the greatest value.
type RangeAnswer struct {
	Min EndAnswer `json:"min"`
	Max EndAnswer `json:"max"`
}

// EndAnswer encloses one end of a range. The inner bound is true at the witness, and infinite without one.
type EndAnswer struct {
	Lower      string   `json:"lower"`
	Upper      string   `json:"upper"`
	Witness    []string `json:"witness"`
	WitnessEnd []string `json:"witness_end,omitempty"`
}

// Findings are [Answers] that have been read.
type Findings struct {
	Point, PointEnd []expr.Const
	Claims          []ClaimFinding
	// Ranges go by [spec.End].
	Ranges [][2]EndFinding
}

// ClaimFinding is a [ClaimAnswer] that has been read.
type ClaimFinding struct {
	Holds               bool
	Witness, WitnessEnd []expr.Const
}

// EndFinding encloses the sup of an end's excess, which at [spec.Min] is minus the least value.
// A bound is nil if it is infinite.
type EndFinding struct {
	Lower, Upper        *big.Rat
	Witness, WitnessEnd []expr.Const
}

// NoFindings returns what is true of any spec.
func NoFindings(s *spec.Spec) *Findings {
	return &Findings{Claims: make([]ClaimFinding, len(s.Claims)), Ranges: make([][2]EndFinding, len(s.Ranges))}
}

func (e EndFinding) bounds() Bounds {
	b := Bounds{Lower: Bound{minusInf: true}, Upper: RatBound(e.Upper)}
	if e.Lower != nil {
		b.Lower = RatBound(e.Lower)
	}
	return b
}

// ClaimVerdict is the verdict on a claim, counted from 0, if the findings are true.
func (f *Findings) ClaimVerdict(i int) Verdict {
	switch c := f.Claims[i]; {
	case c.Witness != nil:
		return Refuted
	case c.Holds && f.Point != nil:
		return Proved
	}
	return Undecided
}

// RangeVerdict is the verdict on a range, counted from 0. Measured from the far bound of the other
// end, each end must meet the tolerance as any sup does.
func (f *Findings) RangeVerdict(i int, tol *big.Rat) Verdict {
	ends := f.Ranges[i]
	var verdicts []Verdict
	for end, e := range ends {
		far := ends[1-end].Upper
		if e.Lower == nil || e.Upper == nil || far == nil {
			return Undecided
		}
		measured := EndFinding{Lower: new(big.Rat).Add(e.Lower, far), Upper: new(big.Rat).Add(e.Upper, far)}
		verdicts = append(verdicts, Question{Tol: tol}.Verdict(measured.bounds()))
	}
	return Overall(verdicts...)
}

// LimitVerdict is what the ranges say of one limit.
func (f *Findings) LimitVerdict(limit spec.Limit) Verdict {
	q := Question{Eps: limit.Bound}
	if limit.Strict {
		q.Relation = LessThan
	}
	return q.Verdict(f.Ranges[limit.Range][limit.End].bounds())
}

// ProvesByRanges reports whether the ranges show a claim to hold.
func (f *Findings) ProvesByRanges(claim spec.Claim) bool {
	for _, limit := range claim.Limits {
		if f.LimitVerdict(limit) != Proved {
			return false
		}
	}
	return claim.Limits != nil
}

// Answers writes the findings. Bounds are rounded outward, to as few digits as keep what follows
// from them, and to no fewer than fewestDigits.
func (f *Findings) Answers(s *spec.Spec, tol *big.Rat, fewestDigits int) Answers {
	a := Answers{Point: writePoint(f.Point), PointEnd: writeEnd(f.PointEnd)}
	for _, c := range f.Claims {
		a.Claims = append(a.Claims, ClaimAnswer{c.Holds, writePoint(c.Witness), writeEnd(c.WitnessEnd)})
	}
	limits := make([][]spec.Limit, len(f.Ranges))
	for _, claim := range s.Claims {
		for _, limit := range claim.Limits {
			limits[limit.Range] = append(limits[limit.Range], limit)
		}
	}
	written := NoFindings(s)
	for i, ends := range f.Ranges {
		var answer RangeAnswer
		for digits, keeps := fewestDigits, false; !keeps && digits <= number.MaxDigits; digits += max(2, digits/4) {
			answer = RangeAnswer{ends[spec.Min].answer(spec.Min, digits), ends[spec.Max].answer(spec.Max, digits)}
			written.Ranges[i], _ = answer.read(len(s.Sides)) // if it fails, there are no bounds
			keeps = written.RangeVerdict(i, tol) == f.RangeVerdict(i, tol)
			for _, limit := range limits[i] {
				keeps = keeps && written.LimitVerdict(limit) == f.LimitVerdict(limit)
			}
		}
		a.Ranges = append(a.Ranges, answer)
	}
	return a
}

// Sup writes the bounds on the sup, rounded outward to that many digits.
func (e EndFinding) Sup(digits int) EndAnswer { return e.answer(spec.Max, digits) }

func (e EndFinding) answer(end spec.End, digits int) EndAnswer {
	if end == spec.Min {
		e.Lower, e.Upper = opposite(e.Upper), opposite(e.Lower)
	}
	a := EndAnswer{"-inf", shortened(e.Upper, digits, big.ToPositiveInf), writePoint(e.Witness), writeEnd(e.WitnessEnd)}
	if e.Lower != nil {
		a.Lower = shortened(e.Lower, digits, big.ToNegativeInf)
	}
	return a
}

func opposite(r *big.Rat) *big.Rat {
	if r == nil {
		return nil
	}
	return new(big.Rat).Neg(r)
}

// writePoint never returns nil, which JSON might print as null.
func writePoint(point []expr.Const) []string {
	texts := make([]string, len(point))
	for i, coordinate := range point {
		texts[i] = coordinate.String()
	}
	return texts
}

// writeEnd returns nil for a witness that is a point.
func writeEnd(end []expr.Const) []string {
	if end == nil {
		return nil
	}
	return writePoint(end)
}

var errMiscounted = errors.New("the answers do not match the claims and ranges in number")

// Findings reads the answers to a spec. It does not say whether they are true.
func (a *Answers) Findings(s *spec.Spec) (f *Findings, err error) {
	if len(a.Claims) != len(s.Claims) || len(a.Ranges) != len(s.Ranges) {
		return nil, errMiscounted
	}
	f = NoFindings(s)
	if f.Point, f.PointEnd, err = readWitness(a.Point, a.PointEnd, len(s.Sides)); err != nil {
		return nil, unreadable("point", err)
	}
	for i, c := range a.Claims {
		witness, end, err := readWitness(c.Witness, c.WitnessEnd, len(s.Sides))
		if err != nil {
			return nil, unreadable("witness", err)
		}
		f.Claims[i] = ClaimFinding{c.Holds, witness, end}
	}
	for i, r := range a.Ranges {
		if f.Ranges[i], err = r.read(len(s.Sides)); err != nil {
			return nil, unreadable("range", err)
		}
	}
	return f, nil
}

func (r RangeAnswer) read(inputs int) (ends [2]EndFinding, err error) {
	bound := func(text string, infinity int) (*big.Rat, error) {
		if number.Infinity(text) == infinity {
			return nil, nil
		}
		return number.ParseRat(text)
	}
	for end, a := range [2]EndAnswer{spec.Min: r.Min, spec.Max: r.Max} {
		lower, lowerErr := bound(a.Lower, -1)
		upper, upperErr := bound(a.Upper, 1)
		witness, witnessEnd, witnessErr := readWitness(a.Witness, a.WitnessEnd, inputs)
		if err := errors.Join(lowerErr, upperErr, witnessErr); err != nil {
			return [2]EndFinding{}, err
		}
		if spec.End(end) == spec.Min {
			lower, upper = opposite(upper), opposite(lower)
		}
		ends[end] = EndFinding{lower, upper, witness, witnessEnd}
	}
	return ends, nil
}

func readWitness(pointTexts, endTexts []string, inputs int) (point, end []expr.Const, err error) {
	if point, err = readPoint(pointTexts, inputs); point != nil {
		end, err = readPoint(endTexts, inputs)
	}
	return point, end, err
}

// readPoint returns nil if there are no coordinates.
func readPoint(texts []string, inputs int) ([]expr.Const, error) {
	if len(texts) != 0 && len(texts) != inputs {
		return nil, fmt.Errorf("a point has dimension %d, and the domain %d", len(texts), inputs)
	}
	return parseCoordinates(texts)
}
