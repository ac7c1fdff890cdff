package approximate

import (
	"context"
	"fmt"
	"math/big"
	"strings"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/approximate/internal/machine"
	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/counterexample"
	"github.com/minwidth/minwidth/number"
	"github.com/minwidth/minwidth/supnorm"
)

// Obstructed returns the refutation of a request by a margin of package counterexample, and builds
// nothing. It returns nil if there is none, or if [Build] would refuse the request.
func Obstructed(ctx context.Context, r Request) *Result {
	if r.complete(ctx) != nil || r.Eps == nil {
		return nil
	}
	if r.Width > counterexample.Widest(r.Target.Inputs, len(r.Target.Outputs)) {
		return nil
	}
	j, err := newJob(ctx, r)
	if err != nil {
		return nil
	}
	refuted, _ := j.refute(ctx) // its one error is an undefined target, which refutes nothing
	return refuted
}

// refute returns a result if no network of this width and family can be within eps.
//
// A network can be padded to any greater width w (Proposition 5), and moved a little so that every
// matrix has full rank (Theorem 8). If w is no less than its inputs and its outputs, and its activation
// never decreases, it is then a uniform limit of projections of injective maps into R^w, and so no
// closer to the target than they are.
func (j *job) refute(ctx context.Context) (*Result, error) {
	scalar := j.inputs == 1 && j.outputs == 1 && j.Width == 1
	tooWide := !scalar && j.Width > counterexample.Widest(j.inputs, j.outputs)
	if j.Eps == nil || tooWide || !j.dialect.Member().Monotone() {
		return nil, nil
	}
	r := &Result{Width: j.Width, Advice: j.advice(nil), Class: j.Act.Class(), Exceeded: j.Eps}
	if j.Act.Fixed == nil && j.Act.Kind == activation.LeakyReLU {
		r.Advice += "; a negative slope, as in leakyrelu:-1, is not ruled out"
	}
	if scalar {
		r.Method = "the target both rises and falls, and networks of width 1 are monotone"
		r.Margin, r.Turn = j.monotoneMargin(ctx)
	} else {
		options := counterexample.Options{Width: j.Width, Above: j.Eps}
		found, err := counterexample.MarginFor(ctx, j.Target, j.Domain, options)
		if err != nil {
			return nil, err
		}
		r.Method = "Lemma 11: the target crosses itself, and networks this narrow are limits of injective maps"
		if found.Claim.Width > 0 {
			r.Method = "no " + found.Claim.Maps() + " winds as the target does; these networks are limits of such"
		}
		r.Margin, r.Crossing = found.Margin, found
	}
	if r.Verdict = certificate.MarginVerdict(r.Margin, j.Eps); r.Verdict != supnorm.Refuted {
		return nil, nil
	}
	r.Upper = new(big.Float).SetInf(false)
	r.Lower = new(big.Float).SetPrec(128).SetMode(big.ToNegativeInf).SetRat(r.Margin)
	return r, nil
}

// advice names a width that has a route, and an eps that a network reached, unless reached is nil.
func (j *job) advice(reached *big.Float) string {
	var options []string
	least, _ := DefaultWidth(j.Act, j.inputs, j.outputs) // newJob has met any error
	switch direct := j.inputs + j.outputs; {
	case j.Width < least:
		options = append(options, fmt.Sprintf("width %d has a route for every target", least))
	case j.Width < direct:
		options = append(options, fmt.Sprintf("width %d has a direct route", direct))
	case j.Width == direct && j.inputs > 1 && j.dialect.Style == machine.Rectifier:
		options = append(options, fmt.Sprintf("width %d takes far fewer layers", direct+1))
	}
	if reached != nil {
		options = append(options, fmt.Sprintf("eps %s was reached at width %d", number.FormatUp(reached, 2), j.Width))
	}
	if len(options) == 0 {
		return "give a larger eps, a greater width or more time"
	}
	return strings.Join(options, "; ")
}
