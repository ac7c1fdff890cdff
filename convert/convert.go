package convert

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/big"
	"strings"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/certificate/composed"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/supnorm"
)

// Options choose among the conversions. The zero value takes the compact constructions.
type Options struct {
	// Paper takes the constructions as printed.
	Paper bool
	// Pad, unless it is 0, enlarges every hidden layer to this size (Proposition 5).
	Pad int
	// FullRank perturbs each matrix that lacks full rank, until it has it (Theorem 8).
	FullRank bool
}

// Result is a new network with its certified distance from the old one. The bounds are those
// of Claim. The verdict is proved, or enclosed without an eps, or undecided if no point of the
// domain was found.
type Result struct {
	supnorm.Result
	Network *network.Network
	// Construction names the theorems used.
	Construction string
	// Claim and Proof pass [composed.Check].
	Claim composed.Claim
	Proof composed.Proof
}

// To returns a network made of the activation to that is within eps of net on the domain. It has the
// same width or, where no construction is known for that, one neuron more.
// The error is ctx's, or says why the request cannot be met and what can.
func To(ctx context.Context, net *network.Network, to activation.Family, domain *expr.Domain, eps *big.Rat, options Options) (*Result, error) {
	j, err := newJob(net, domain, eps, options)
	if err != nil {
		return nil, err
	}
	budget := eps
	if options.FullRank {
		budget = scaled(eps, 7, 8)
	}
	d, err := j.replace(ctx, to, budget)
	if errors.Is(err, errNeedsSpare) {
		return j.withSpare(ctx, to)
	}
	if err != nil {
		return nil, err
	}
	return j.finish(ctx, d)
}

// Reshape applies only Pad and FullRank, and keeps the activations. Padding changes nothing, so
// for it alone domain and eps may be nil, which mean everywhere and no claim.
func Reshape(ctx context.Context, net *network.Network, domain *expr.Domain, eps *big.Rat, options Options) (*Result, error) {
	if domain == nil {
		domain = &expr.Domain{Sides: make([]expr.Side, net.Inputs())}
	}
	j, err := newJob(net, domain, cmp.Or(eps, new(big.Rat)), options)
	if err != nil {
		return nil, err
	}
	j.claimsNothing = eps == nil
	d := &draft{net: net, proof: composed.Proof{Precision: j.prec, Generators: j.generators}}
	if options.Pad > 0 {
		d.net = j.padded
	}
	for l := range len(j.padded.Layers) - 1 {
		block := composed.Block{Layers: 1}
		for _, neurons := range byActivation(&j.padded.Layers[l], nil) {
			block.Parts = append(block.Parts, composed.Part{Neurons: neurons, Entry: composed.Identity(), Exit: composed.Identity()})
		}
		d.proof.Blocks = append(d.proof.Blocks, block)
	}
	if err := j.bound(ctx, d); err != nil {
		return nil, err
	}
	return j.finish(ctx, d)
}

// job is a request that has been checked.
type job struct {
	Options
	old, padded *network.Network // padded ends with an affine map
	domain      *expr.Domain
	eps         *big.Rat
	// claimsNothing says that eps is 0 only because none was given.
	claimsNothing bool
	prec          uint
	generators    int
}

// draft is a candidate, with the bound that its proof gives.
type draft struct {
	net   *network.Network
	proof composed.Proof
	upper *big.Float
	names []string
}

func newJob(net *network.Network, domain *expr.Domain, eps *big.Rat, options Options) (*job, error) {
	switch {
	case domain == nil || eps == nil || eps.Sign() < 0:
		return nil, errors.New("a conversion needs a domain, and an eps of 0 or more")
	case len(domain.Sides) != net.Inputs():
		return nil, fmt.Errorf("the domain has dimension %d, but the network's input has dimension %d", len(domain.Sides), net.Inputs())
	case options.Pad != 0 && options.Pad < net.Width():
		return nil, fmt.Errorf("padding cannot narrow a network of width %d to %d; pad to %[1]d or more", net.Width(), options.Pad)
	}
	j := &job{Options: options, old: net, padded: composed.Closed(net), domain: domain, eps: eps}
	if depth := net.Depth(); options.Pad > 0 && depth > 0 {
		if size := float64(options.Pad); size*(float64(net.Inputs()+net.Outputs())+size*float64(depth-1)) > network.MaxWeights {
			return nil, fmt.Errorf("at width %d the network exceeds the limit of %d weights; pad to less", options.Pad, network.MaxWeights)
		}
		j.padded = composed.Padded(j.padded, paddedSizes(j.padded, options.Pad))
	}
	j.prec = min(128+uint(max(0, -log2(eps))), interval.MaxPrec)

	// Each generator costs a product with every matrix but the first, in each of a few sweeps.
	const productsPerSweep, fewest = 1 << 20, 4
	weights := 1
	for _, l := range j.padded.Layers[1:] {
		weights += len(l.Weights)
	}
	j.generators = min(productsPerSweep/weights, 256)
	if j.padded.Width() <= 2*fewest {
		j.generators = min(max(j.generators, fewest*j.padded.Width()), 8*j.padded.Width()+net.Inputs(), 256)
	}
	return j, nil
}

func (j *job) claim(d *draft) composed.Claim {
	return composed.Claim{Old: j.old, New: d.net, Domain: j.domain}
}

// bound sets d.upper.
func (j *job) bound(ctx context.Context, d *draft) (err error) {
	d.upper, err = composed.Bound(ctx, j.claim(d), d.proof)
	return err
}

// finish takes a draft that is within eps.
func (j *job) finish(ctx context.Context, d *draft) (*Result, error) {
	if j.Pad > 0 {
		d.names = append(d.names, "zero padding (Proposition 5)")
	}
	if j.FullRank {
		var err error
		if d, err = j.fillRank(ctx, d); err != nil {
			return nil, err
		}
	}
	return j.result(ctx, d)
}

func (j *job) result(ctx context.Context, d *draft) (*Result, error) {
	r := &Result{Network: d.net, Construction: strings.Join(d.names, "; "), Claim: j.claim(d), Proof: d.proof}
	r.Method = certificate.Composed.Description()
	r.Upper = d.upper
	r.Lower, r.Witness = findWitness(ctx, r.Claim, d.proof.Precision, d.upper.Sign() == 0)
	if r.Witness == nil {
		var err error
		if r.Witness, err = supnorm.FindPoint(ctx, j.domain, 0); err != nil {
			return nil, err
		}
	}
	if d.upper.Sign() == 0 {
		r.Exact = new(big.Rat)
	}
	bounds := composed.Span(interval.New(d.proof.Precision).SetBounds(r.Lower, r.Upper))
	r.Claim.Lower, r.Claim.Upper, r.Claim.Witness = bounds.Lo, bounds.Hi, r.Witness
	finding := certificate.Finding{Lower: bounds.Lo, Upper: bounds.Hi, Witness: r.Witness}
	if !j.claimsNothing {
		finding.Eps = j.eps
	}
	r.Verdict = finding.Verdict()
	if r.Witness == nil {
		r.Reason = supnorm.ReasonNoPoint
	}
	return r, nil
}
