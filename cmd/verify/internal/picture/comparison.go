package picture

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/lemmas"
	"github.com/minwidth/minwidth/supnorm"
	"github.com/minwidth/minwidth/taylor"
)

// CheckDomain returns an error if a function on the domain cannot be drawn.
func CheckDomain(domain *expr.Domain) error {
	if varying := len(taylor.Varying(domain.Sides)); varying > 2 {
		return fmt.Errorf("a picture shows at most two varying inputs, and this domain has %d; fix the others, as in '[-1,1]^2x[0,0]', or ask for no picture", varying)
	}
	return nil
}

// Comparison is a network beside its target, on a domain that CheckDomain accepts.
type Comparison struct {
	supnorm.Problem
	// Other stands for the target, if that is a network.
	Other graph.Function
	// Eps is the claimed error, or nil.
	Eps   *big.Rat
	Hurry Hurry
}

// Error draws the graphs, the band of Eps and the error or, for two varying inputs, a map of
// the error. It marks the witness, if the result has one.
func Error(c Comparison, result *supnorm.Result) *Picture {
	d := drawing{Comparison: c, zero: result.Upper.Sign() == 0}
	if c.Eps != nil {
		d.band = fromRat(c.Eps).SetPrec(64)
		d.bandName = "ε = " + brief(d.band)
	}
	if result.Witness != nil {
		d.marks = [][]*big.Float{fromConsts(result.Witness)}
		d.markName = "witness " + d.describe(d.marks[0])
	}
	if len(taylor.Varying(c.Domain.Sides)) == 2 {
		return d.errorMap()
	}
	return d.graphs()
}

// BestFit draws the best network of Lemma 15, and the points where its error is greatest.
func BestFit(request lemmas.Request, result *lemmas.Result) (*Picture, error) {
	target, err := expr.ParseTarget("leakyrelu:"+request.TargetSlope.RatString(), 1)
	if err != nil {
		return nil, err
	}
	d := drawing{markName: "alternation points"}
	d.Problem = supnorm.Problem{Network: result.Network, Target: target, Domain: request.Domain}
	if result.Upper != nil {
		d.band = result.Upper.Enclose(64).Hi()
		d.bandName, d.zero = "distance "+brief(d.band), d.band.Sign() == 0
	}
	for _, vertex := range result.Alternation() {
		d.marks = append(d.marks, []*big.Float{vertex.X.Enclose(finePrec).Lo()})
	}
	return d.graphs(), nil
}

// drawing is a comparison with what is to be shown on it.
type drawing struct {
	Comparison
	// zero is set if the error is proved to be 0.
	zero bool
	// band is a distance from the target, or nil, and marks are points of the domain.
	band               *big.Float
	marks              [][]*big.Float
	bandName, markName string
}

func (d *drawing) sampler(box []expr.Side) sampler {
	s := sampler{
		first: function{net: d.Network}, second: function{d.Other, d.Target},
		inputs: d.Network.Inputs(), outputs: d.Network.Outputs(), box: box, where: d.Domain.Where, enough: new(big.Float),
		hurry: d.Hurry,
	}
	if d.zero {
		s.enough = big.NewFloat(1)
	}
	return s
}

// caveats say what the samples fail to show.
func (d *drawing) caveats(samples []sample) (notes []string) {
	if noise := d.sampler(nil).blur(samples); noise != nil {
		notes = append(notes, "Rounding blurs the samples by up to "+brief(noise)+", and what is smaller is drawn as 0.")
	}
	inside := slices.DeleteFunc(slices.Clone(samples), func(s sample) bool { return s.excess > 0 })
	if len(inside) <= len(d.marks) && len(inside) < len(samples) {
		notes = append(notes, "The domain is too thin to be sampled.")
	}
	if slices.ContainsFunc(inside, func(s sample) bool { return s.difference == nil }) {
		notes = append(notes, "Points that could not be evaluated are left blank.")
	}
	return notes
}

func (d *drawing) describe(mark []*big.Float) string {
	varying := taylor.Varying(d.Domain.Sides)
	var coordinates []string
	for _, i := range varying {
		coordinates = append(coordinates, brief(mark[i]))
	}
	switch len(varying) {
	case 0:
		return ""
	case 1:
		return expr.VariableName(varying[0], len(mark)) + " ≈ " + coordinates[0]
	}
	return "near (" + strings.Join(coordinates, ", ") + ")"
}

func fromConsts(constants []expr.Const) (values []*big.Float) {
	for _, c := range constants {
		values = append(values, fromConst(c))
	}
	return values
}
