package certificate

import (
	"fmt"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/minwidth/minwidth/certificate/composed"
	"github.com/minwidth/minwidth/number"
)

// Sup is a certificate about the sup over a domain of the largest |network - target| among
// the outputs. The target may be another network.
type Sup struct {
	Claim Claim
	Proof Proof
}

// Claim says that Lower ≤ sup ≤ Upper. Its numbers are exact, as they are written.
type Claim struct {
	Network jsontext.Value `json:"network"`
	// There is either a Target, or a network Against which the first is compared.
	Target  string         `json:"target,omitempty"`
	Against jsontext.Value `json:"against,omitzero"`
	// Domain includes the constraints.
	Domain string `json:"domain"`
	// Eps and Tol, which may be empty, are the question that the bounds answer.
	Eps   string `json:"eps,omitempty"`
	Tol   string `json:"tol,omitempty"`
	Lower string `json:"lower"`
	// Upper may be "inf".
	Upper string `json:"upper"`
	// Allowance, if set, bounds how far float32 moves the network. Upper includes it, and so
	// covers float32; Lower is still for real arithmetic.
	Allowance string `json:"allowance,omitempty"`
	// Arithmetic is the run in float32 of which the allowance speaks.
	Arithmetic Arithmetic `json:"arithmetic,omitempty"`
	// BothFloat32 says that Against runs in float32 too, within the same allowance.
	BothFloat32 bool `json:"both_float32,omitzero"`
	// ConstantRoundings is the [graph.Source.Roundings] that the allowance covers.
	ConstantRoundings int `json:"constant_roundings,omitzero"`
	// Unbounded says that the sup is infinite.
	Unbounded bool `json:"unbounded,omitzero"`
	// Witness is a point of the domain where the error is at least Lower. It may be empty if
	// Lower is 0.
	Witness []string `json:"witness"`
	// WitnessEnd, if set, says that the witness is some point of the segment from Witness to here.
	WitnessEnd []string `json:"witness_end,omitempty"`
}

// Method names a way to prove the upper bound, or that there is none.
type Method string

// The methods. A new one needs a case in [checker.proveUpper] or [checker.provePair].
const (
	None        Method = "none"        // the upper bound is infinite
	Exact       Method = "exact"       // piecewise-linear arithmetic
	Constant    Method = "constant"    // network minus target is constant
	Convexity   Method = "convexity"   // package chain
	Point       Method = "point"       // the box is a single point
	Intervals   Method = "intervals"   // one interval evaluation of the whole box
	Subdivision Method = "subdivision" // the proof's parts
	Growth      Method = "growth"      // the error grows without bound along the proof's ray
	Nearby      Method = "nearby"      // the triangle inequality, by way of the proof's network

	// These are only for two networks. The others then speak of their difference; see [Between].
	Identical Method = "identical" // the layers are equal
	Layerwise Method = "layerwise" // package twin, on the proof's cells
	Composed  Method = "composed"  // package composed, on the proof's layout
)

// Description names the method in a few words.
func (m Method) Description() string {
	return map[Method]string{
		None:        "no upper bound",
		Exact:       "exact piecewise-linear arithmetic",
		Constant:    "algebra: the network minus the target is constant",
		Convexity:   "convexity between the kinks, in big floats",
		Point:       "evaluation at the domain's only point",
		Intervals:   "interval arithmetic",
		Subdivision: "a bound on each cell, in big floats",
		Growth:      "asymptotes towards infinity",
		Nearby:      "the bound of a nearby network, and the distance to it layer by layer",
		Identical:   "the networks are identical",
		Layerwise:   "the difference, layer by layer",
		Composed:    "one-dimensional bounds, composed layer by layer",
	}[m]
}

// Proof is advice on how to prove a [Claim].
type Proof struct {
	Method Method `json:"method"`
	// Settings are what the trees' models refer to.
	Settings []Setting `json:"settings,omitempty"`
	// Cuts are increasing rationals that cut a domain with one input. Parts has an entry for
	// each piece, from left to right, and so just one if there are no cuts.
	Cuts []string `json:"cuts,omitempty"`
	// Parts may be present under any method, for a later run to resume.
	Parts []Part `json:"parts,omitempty"`
	Ray   *Ray   `json:"ray,omitempty"`
	// Cells, from [TreeOf], are for the methods Layerwise and Nearby.
	Cells  Tree            `json:"cells,omitempty"`
	Layout *composed.Proof `json:"layout,omitzero"`
	Via    *Via            `json:"via,omitzero"`
	// Float32 has the cells of the allowance, for each network that runs in float32.
	Float32 []Tree `json:"float32,omitempty"`
	Work    Work   `json:"work"`
}

// Via is a network near the claim's, with a proof about its own error.
type Via struct {
	Network jsontext.Value `json:"network"`
	Proof   Proof          `json:"proof"`
}

// Setting says how cells are bounded: with how many bits, and by Taylor models of which order unless
// another method is named.
type Setting struct {
	Precision uint   `json:"precision"`
	Order     int    `json:"order"`
	Method    string `json:"method,omitempty"`
}

// Part covers a bounded piece of the domain by a tree, or a half-line by its asymptotes.
type Part struct {
	Tree Tree `json:"tree,omitempty"`
	// Precision is that of the asymptotes.
	Precision uint `json:"precision,omitzero"`
}

// Ray is a half-line from a rational towards Direction·∞, and a precision for its asymptotes.
type Ray struct {
	From      string `json:"from"`
	Direction int    `json:"direction"`
	Precision uint   `json:"precision"`
}

// Work is what resuming and merging need, and take on trust. It has no part in a check.
type Work struct {
	// Closed bounds the error on the closed leaves, and Bounded on the cells of that name. Both
	// are hexadecimal floats, or "+Inf".
	Closed  string `json:"closed,omitempty"`
	Bounded string `json:"bounded,omitempty"`
	// Boxes counts the boxes that were bounded, in all runs.
	Boxes int64 `json:"boxes"`
	// Shards, unless it is 0, is the number of shards. The proof has the Present ones.
	Shards  int   `json:"shards,omitzero"`
	Present []int `json:"present,omitempty"`
	// Upper and Unbounded are what those shards would claim, if their share were everything.
	Upper     string `json:"upper,omitempty"`
	Unbounded bool   `json:"unbounded,omitzero"`
}

// Sup decodes a certificate of [KindSup].
func (f *File) Sup() (*Sup, error) {
	if f.Kind != KindSup {
		return nil, fmt.Errorf("the certificate is of kind %s, and not about a sup norm", number.Quote(string(f.Kind)))
	}
	s := new(Sup)
	return s, f.Decode(&s.Claim, &s.Proof)
}

// WriteFile writes the certificate whole or not at all.
func (s *Sup) WriteFile(path string) error { return WriteFile(path, KindSup, s.Claim, s.Proof) }
