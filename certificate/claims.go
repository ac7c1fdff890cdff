package certificate

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/minwidth/minwidth/claims/spec"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/number"
	"github.com/minwidth/minwidth/taylor"
)

// Claims is a certificate of [KindClaims].
type Claims struct {
	Claim ClaimsClaim
	Proof ClaimsProof
}

// ClaimsClaim is what a user asked, in the user's words, with the answers.
type ClaimsClaim struct {
	Source spec.Source `json:"source"`
	// Networks are those of the source.
	Networks map[string]jsontext.Value `json:"networks"`
	Outcome
}

// Outcome is all that is known of a spec.
type Outcome struct {
	Tol string `json:"tol"`
	// Answers are for real arithmetic.
	Answers Answers `json:"answers"`
	// Float32, if set, asks for proofs and outer bounds to cover float32.
	Float32 *Float32Answers `json:"float32,omitzero"`
}

// Float32Answers are those of the spec in which each result of a call may be off by the call's allowance.
type Float32Answers struct {
	// Allowances has one for each call. Answers is absent unless they are all finite.
	Allowances []string `json:"allowances"`
	// Arithmetic and ConstantRoundings are as in [Claim], and cover every network.
	Arithmetic        Arithmetic `json:"arithmetic,omitempty"`
	ConstantRoundings int        `json:"constant_roundings,omitzero"`
	Answers           *Answers   `json:"answers,omitzero"`
}

// ClaimsProof is advice on how to prove a [ClaimsClaim].
type ClaimsProof struct {
	// Covers has one for each claim, and then two for each range. Float32 has the same for its answers.
	Covers  []Cover `json:"covers"`
	Float32 []Cover `json:"float32,omitempty"`
	// Allowances has the cells of each allowance.
	Allowances []Tree `json:"allowances,omitempty"`
	// Work has the boxes and the shards.
	Work Work `json:"work"`
}

// Cover is the proof of one claim, or of one end of a range.
type Cover struct {
	Settings []Setting `json:"settings,omitempty"`
	// Tree is empty for a claim that follows from the ranges, and where the box is a point.
	Tree Tree `json:"tree,omitempty"`

	// The rest is taken on trust by resuming and merging, and has no part in a check. Closed and
	// Bounded are as in [Work]. Upper bounds the excess on the share that is present, Holds says that a
	// claim holds there, and Done that no cell of it is open.
	Closed  string `json:"closed,omitempty"`
	Bounded string `json:"bounded,omitempty"`
	Upper   string `json:"upper,omitempty"`
	Holds   bool   `json:"holds,omitzero"`
	Done    bool   `json:"done,omitzero"`
}

// IsPartial reports whether other shards have some of the box.
func (c Cover) IsPartial() bool { return strings.Contains(string(c.Tree), string(Absent)) }

// Validate confirms that the tree and its settings suit a problem, and are within the limits.
func (c Cover) Validate(p *graph.Problem) error {
	variables := len(taylor.Varying(p.Sides))
	if _, err := modelBytes(p.Graph, c.Settings, variables); err != nil {
		return err
	}
	return c.Tree.Validate(variables, len(c.Settings))
}

// NewClaimsClaim writes a source, which has been compiled, with no answers yet.
func NewClaimsClaim(source *spec.Source) (c ClaimsClaim, err error) {
	c = ClaimsClaim{Source: *source, Networks: map[string]jsontext.Value{}}
	for path, net := range source.Networks {
		if c.Networks[path], err = writeNetwork(net); err != nil {
			return c, err
		}
	}
	return c, nil
}

// Claims decodes a certificate of [KindClaims].
func (f *File) Claims() (*Claims, error) {
	if f.Kind != KindClaims {
		return nil, fmt.Errorf("the certificate is of kind %s, and not about claims", number.Quote(string(f.Kind)))
	}
	c := new(Claims)
	return c, f.Decode(&c.Claim, &c.Proof)
}

// Compile reads the networks into the source, and compiles that.
func (c *ClaimsClaim) Compile(ctx context.Context) (*spec.Spec, error) {
	c.Source.Networks = map[string]graph.Function{}
	for _, path := range slices.Sorted(maps.Keys(c.Networks)) {
		net, err := readNetwork(c.Networks[path])
		if err != nil {
			return nil, unreadable("network "+number.Quote(path), err)
		}
		c.Source.Networks[path] = net
	}
	s, err := c.Source.Compile(ctx, nil)
	if err != nil {
		return nil, unreadable("source", err)
	}
	return s, nil
}

// Tolerance reads Tol.
func (o *Outcome) Tolerance() (*big.Rat, error) {
	tol, err := number.ParseRat(o.Tol)
	if err == nil && (tol.Sign() <= 0 || tol.Cmp(big.NewRat(1, 1)) >= 0) {
		err = errors.New("it must lie strictly between 0 and 1")
	}
	if err != nil {
		return nil, unreadable("tol", err)
	}
	return tol, nil
}

// ClaimsReport is what an [Outcome] says, in the user's names.
type ClaimsReport struct {
	Verdict Verdict       `json:"verdict"`
	Claims  []ClaimReport `json:"claims"`
	Ranges  []RangeReport `json:"ranges"`
	// Property says that the claims are the cases of one property in VNN-LIB.
	Property bool `json:"property,omitempty"`
	// Inputs name the sides of the Domain, and the coordinates of a witness.
	Inputs   []string `json:"inputs"`
	Domain   []string `json:"domain"`
	Premises []string `json:"premises"`
	Tol      string   `json:"tol"`
	// Float32 says that proofs and outer bounds cover float32, with an allowance for each call.
	Float32    bool       `json:"float32,omitempty"`
	Allowances []string   `json:"allowances,omitempty"`
	Arithmetic Arithmetic `json:"arithmetic,omitempty"`
	Reason     Reason     `json:"reason,omitempty"`
	// Checked says how far a check that was stopped got.
	Checked string `json:"checked,omitempty"`
}

// ClaimReport is the verdict on a claim.
type ClaimReport struct {
	Claim   string   `json:"claim"`
	Verdict Verdict  `json:"verdict"`
	Witness []string `json:"witness,omitempty"`
	// WitnessEnd is as in [Claim].
	WitnessEnd []string `json:"witness_end,omitempty"`
	Reason     Reason   `json:"reason,omitempty"`
	// Excess is set by a search that leaves a case of a property undecided. It encloses the sup of the
	// excess, which is positive where the claim fails.
	Excess *EndAnswer `json:"excess,omitzero"`
}

// RangeReport is the verdict on a range, with its bounds.
type RangeReport struct {
	Of      string  `json:"of"`
	Verdict Verdict `json:"verdict"`
	RangeAnswer
	Reason Reason `json:"reason,omitempty"`
}

// Conclusion implements [Report].
func (r *ClaimsReport) Conclusion() Verdict { return r.Verdict }

// Report gives the verdicts that follow if the outcome is true.
func (o *Outcome) Report(s *spec.Spec) (*ClaimsReport, error) {
	tol, err := o.Tolerance()
	if err != nil {
		return nil, err
	}
	found, err := o.Answers.Findings(s)
	if err != nil {
		return nil, err
	}
	r := &ClaimsReport{
		Claims: []ClaimReport{}, Ranges: []RangeReport{}, Inputs: s.Inputs, Property: s.IsProperty(),
		Premises: append([]string{}, s.Premises...), Tol: number.FormatDecimal(tol),
	}
	for _, side := range s.Sides {
		r.Domain = append(r.Domain, side.String())
	}
	for i, claim := range s.Claims {
		report := ClaimReport{Claim: claim.Text, Verdict: found.ClaimVerdict(i),
			Witness: writePoint(found.Claims[i].Witness)}
		report.WitnessEnd = writeEnd(found.Claims[i].WitnessEnd)
		r.Claims = append(r.Claims, report)
	}
	for i, of := range s.Ranges {
		r.Ranges = append(r.Ranges,
			RangeReport{Of: of.Text, Verdict: found.RangeVerdict(i, tol), RangeAnswer: o.Answers.Ranges[i]})
	}
	if o.Float32 != nil {
		if err := r.coverFloat32(o.Float32, found.Point); err != nil {
			return nil, err
		}
	}
	var verdicts []Verdict
	for _, claim := range r.Claims {
		verdicts = append(verdicts, claim.Verdict)
	}
	for _, of := range r.Ranges {
		verdicts = append(verdicts, of.Verdict)
	}
	r.Verdict = Overall(verdicts...)
	return r, nil
}

// coverFloat32 takes the proofs and the outer bounds from the answers for float32. Refutations and
// the tolerance still speak of real arithmetic.
func (r *ClaimsReport) coverFloat32(rounded *Float32Answers, point []expr.Const) error {
	r.Float32, r.Allowances, r.Arithmetic = true, rounded.Allowances, rounded.Arithmetic
	a := rounded.Answers
	if a != nil && (len(a.Claims) != len(r.Claims) || len(a.Ranges) != len(r.Ranges)) {
		return errMiscounted
	}
	for i := range r.Claims {
		switch claim := &r.Claims[i]; {
		case claim.Verdict == Refuted:
		case a != nil && a.Claims[i].Holds && point != nil:
			claim.Verdict = Proved
		default:
			claim.Verdict = Undecided
		}
	}
	for i := range r.Ranges {
		of := &r.Ranges[i]
		if of.Min.Lower, of.Max.Upper = "-inf", "inf"; a != nil {
			of.Min.Lower, of.Max.Upper = a.Ranges[i].Min.Lower, a.Ranges[i].Max.Upper
		}
		if number.Infinity(of.Min.Lower) != 0 || number.Infinity(of.Max.Upper) != 0 {
			of.Verdict = Undecided
		}
	}
	return nil
}
