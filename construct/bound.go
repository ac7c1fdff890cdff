package construct

import (
	"context"
	"errors"
	"math/big"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/internal/cutoff"
	"github.com/minwidth/minwidth/internal/proof/exact"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/piecewise"
	"github.com/minwidth/minwidth/supnorm"
)

// Bound builds the network and certifies its error, in big floats or rationals only.
// When ctx ends it returns the bounds reached so far. An error means that the request is
// ill-posed, or that no known construction serves it.
func Bound(ctx context.Context, r BoundRequest) (*BoundResult, error) {
	if err := r.fillDefaults(); err != nil {
		return nil, err
	}
	if r.Domain == nil || len(r.Domain.Sides) != 1 || r.Domain.Where != nil {
		return nil, errors.New("the constructions have one input; give one interval, such as -9,inf")
	}
	slope, err := slopeOf(ctx, r.Target)
	if err != nil {
		return nil, err
	}
	side := r.Domain.Sides[0]
	request := Request{
		Act: r.Act, Slope: slope, Range: spanAround(side),
		Eps: r.Eps, Tol: r.Tol, Depth: r.Depth, Method: r.Method,
	}
	zero, infinity := new(big.Float), new(big.Float).SetInf(false)
	if r.Progress != nil {
		request.Progress = func(done, total int64) {
			r.Progress(supnorm.Progress{Lower: zero, Upper: infinity, Boxes: done, Open: total - done})
		}
	}
	built, err := Build(ctx, request)
	if built == nil {
		return nil, err
	}
	result := &BoundResult{Network: built.Network, Target: r.Target, Construction: built.Name, Incomplete: err != nil}
	problem := supnorm.Problem{Network: built.Network, Target: r.Target, Domain: r.Domain}
	options := supnorm.Options{Eps: r.Eps, Tol: r.Tol, Threads: r.Threads, BigOnly: true, Progress: r.Progress, Record: r.Record}
	if result.Incomplete {
		result.Result = supnorm.Result{
			Verdict: supnorm.Undecided, Lower: zero, Upper: infinity,
			Witness: []expr.Const{pointOf(side)}, Method: "no search", Reason: cutoff.Why(err, "") + " before the network was complete",
		}
		if r.Record == nil || r.Record.Resume != nil {
			return result, nil
		}
		result.Certificate, err = supnorm.Unproved(problem, options)
		return result, err
	}
	if options.Record, err = withNetwork(r.Record, built.Network); err != nil {
		return nil, err
	}
	certified, err := supnorm.Certify(ctx, problem, options)
	if err != nil {
		return nil, err
	}
	result.Result = *certified
	return result, nil
}

// withNetwork lets a run resume one that was stopped while building. That one's certificate has
// only some of the layers, and claims nothing of them.
func withNetwork(recording *supnorm.Recording, net *network.Network) (_ *supnorm.Recording, err error) {
	if recording == nil || recording.Resume == nil || recording.Resume.Proof.Method != certificate.None || len(recording.Resume.Claim.Witness) > 0 {
		return recording, nil
	}
	updated, resume := *recording, *recording.Resume
	resume.Claim.Network, err = net.MarshalJSON()
	updated.Resume = &resume
	return &updated, err
}

// fillDefaults follows Figures 2 and 3 and Theorem 20.
func (r *BoundRequest) fillDefaults() (err error) {
	if r.Tol == nil {
		r.Tol = defaultTol()
	}
	if r.Act.Kind == activation.LeakyReLU && r.Act.Fixed == nil {
		if r.Act, err = activation.ParseFamily("leakyrelu:0.2"); err != nil {
			return err
		}
	}
	if r.Target == nil {
		name := "relu"
		if kind := r.Act.Kind; kind == activation.LeakyReLU || kind == activation.ELU || kind == activation.SELU {
			name = "leakyrelu:0.1"
		}
		r.Target, err = expr.ParseTarget(name, 1)
	}
	return err
}

// slopeOf returns the target's slope below 0, if it is ReLU or a LeakyReLU, however written.
func slopeOf(ctx context.Context, target *expr.Program) (*big.Rat, error) {
	// The work is limited, and a time-out must not pass for a wrong target.
	if f, ok := exact.Piecewise(context.WithoutCancel(ctx), target); ok && f.LeftSlope().Sign() >= 0 {
		leaky, err := piecewise.New(f.LeftSlope(), []piecewise.Point{{X: whole(0), Y: whole(0)}}, whole(1))
		if err == nil && f.Equal(leaky) {
			return f.LeftSlope(), nil
		}
	}
	return nil, errors.New("the width-1 constructions imitate only ReLU and LeakyReLU; give the target relu or leakyrelu:A")
}

// spanAround returns the side, with an irrational end moved outward by a hair.
func spanAround(side expr.Side) piecewise.Span {
	end := func(c *expr.Const, outer func(*interval.Interval) *big.Float) *big.Rat {
		if c == nil {
			return nil
		}
		r, ok := c.Rat()
		if !ok {
			r, _ = outer(c.Enclose(interval.New(128))).Rat(nil)
		}
		return r
	}
	return piecewise.Span{Lo: end(side.Lo, (*interval.Interval).Lo), Hi: end(side.Hi, (*interval.Interval).Hi)}
}

func pointOf(side expr.Side) expr.Const {
	for _, end := range []*expr.Const{side.Lo, side.Hi} {
		if end != nil {
			return *end
		}
	}
	return expr.Const{}
}
