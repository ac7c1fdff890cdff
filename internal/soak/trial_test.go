package soak

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/internal/nettest"
	"github.com/minwidth/minwidth/internal/proof/exact"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/number"
	"github.com/minwidth/minwidth/supnorm"
)

// trial is one seed's problem and its answer.
type trial struct {
	source
	spec
	problem supnorm.Problem
	options supnorm.Options
	samples [][]expr.Const
	result  *supnorm.Result
	tally   tally
}

func newTrial(t *testing.T, seed uint64, counts tally) *trial {
	tr := &trial{source: source{rand.New(rand.NewPCG(seed, 0x50a4)), t}, tally: counts}
	f := familyOf(seed)
	counts.add("family", f.name)
	tr.spec = f.draw(tr.source)
	tr.problem = supnorm.Problem{Network: tr.net, Target: nettest.Target(t, tr.target, tr.net.Inputs()), Domain: nettest.Domain(t, tr.domain)}
	tr.samples = tr.points(tr.problem.Domain)
	tr.options = supnorm.Options{Threads: 1, BigOnly: tr.oneIn(12), Record: new(supnorm.Recording)}
	if tr.oneIn(8) {
		tr.options.Threads = 3
	}
	if tr.oneIn(3) && len(tr.samples) > 0 {
		tr.options.Eps = tr.claimNear(tr.samples[0])
	}
	if tr.options.Eps == nil || tr.oneIn(4) {
		tr.options.Tol, _ = number.ParseRat(tr.pick("0.3", "0.1", "1e-2", "1e-2", "1e-3", "1e-3", "1e-6", "1e-12", "1e-15", "1e-25"))
	}
	return tr
}

// claimNear returns an eps near the error at a point, which is often the sup; or nil.
func (tr *trial) claimNear(point []expr.Const) *big.Rat {
	value := errorAt(tr.problem, point, (*interval.Interval).IsBounded)
	eps, err := number.ParseRat(number.FormatDown(value.Lo(), 30))
	if err != nil {
		return nil
	}
	factor, _ := number.ParseRat(tr.pick("0.9", "0.99999999999999999", "1.000000001", "1.1", "2", "10"))
	return eps.Mul(eps, factor)
}

func (tr *trial) String() string {
	net, _ := network.Marshal(tr.net)
	text := fmt.Sprintf("network %s\ntarget %s\ndomain %s\noptions %+v", net, tr.target, tr.domain, tr.options)
	if r := tr.result; r != nil {
		text += fmt.Sprintf("\n%s: [%s, %s] at %v by %s, in %d boxes. %s", r.Verdict,
			number.FormatDown(r.Lower, 40), number.FormatUp(r.Upper, 40), r.Witness, r.Method, r.Boxes, r.Reason)
	}
	return text
}

func (tr *trial) describeFailure() {
	if tr.t.Failed() {
		tr.t.Log(tr)
	}
}

// run stops the search after the given CPU time. What it has by then must be true as well.
func (tr *trial) run(budget time.Duration) {
	ctx, stop := withCPULimit(tr.t.Context(), budget)
	result, err := supnorm.Certify(ctx, tr.problem, tr.options)
	stop()
	require.NoError(tr.t, err)
	tr.result = result
	tr.tally.add("route", fmt.Sprintf("%s: %s", route(result), result.Verdict))
	if tr.net.Depth() >= 500 {
		tr.tally.add("route", route(result)+", at depth 500 to 1,000")
	}

	tr.requireVerdictFollows()
	tr.requireWitness()
	tr.requireCloserRunAgrees(budget / 2)
	tr.requireSamplesWithin()
	tr.requireExactAnswer()
	tr.requireCertificateChecks()
}

func route(r *supnorm.Result) string {
	proof := r.Certificate.Proof
	if proof.Method != certificate.Subdivision {
		return string(proof.Method)
	}
	if slices.ContainsFunc(proof.Settings, func(s certificate.Setting) bool { return s.Precision > 64 }) {
		return "subdivision beyond float64"
	}
	return "subdivision in float64"
}

// compare compares exactly, whatever the exponent of x.
func compare(x *big.Float, r *big.Rat) int {
	around := interval.New(max(x.Prec(), 1)).SetRat(r)
	if around.IsPoint() {
		return x.Cmp(around.Lo())
	}
	if x.Cmp(around.Lo()) <= 0 {
		return -1
	}
	return 1
}

func (tr *trial) requireVerdictFollows() {
	t, r, eps := tr.t, tr.result, tr.options.Eps
	require.LessOrEqual(t, r.Lower.Cmp(r.Upper), 0, "the bounds cross")
	require.False(t, r.Unbounded && tr.problem.Domain.Bounded(), "a continuous error is unbounded on a compact domain")
	if r.Exact != nil {
		require.True(t, compare(r.Lower, r.Exact) <= 0 && compare(r.Upper, r.Exact) >= 0, "the bounds miss the exact value")
	}
	switch {
	case r.Verdict == supnorm.Proved:
		require.LessOrEqual(t, compare(r.Lower, eps), 0, "proved, with a lower bound above eps")
	case r.Verdict == supnorm.Refuted:
		require.Positive(t, compare(r.Upper, eps), "refuted, with an upper bound within eps")
	case r.Verdict == supnorm.Enclosed && !r.Unbounded:
		gap := interval.SubRounded(new(big.Float).SetPrec(64), r.Upper, r.Lower)
		allowed := new(big.Float).SetRat(tr.options.Tol)
		require.True(t, !gap.IsInf() && gap.Cmp(allowed.Mul(allowed, r.Upper)) <= 0, "enclosed, but not to the tolerance")
	}
}

func (tr *trial) requireWitness() {
	t, r := tr.t, tr.result
	if r.Witness == nil {
		require.True(t, r.Lower.Sign() == 0 && r.Verdict == supnorm.Undecided, "there is no witness")
		return
	}
	require.True(t, tr.problem.Domain.Contains(r.Witness), "the witness is outside the domain")
	value := errorAt(tr.problem, r.Witness, func(v *interval.Interval) bool { return v.Lo().Cmp(r.Lower) >= 0 })
	require.GreaterOrEqual(t, value.Hi().Cmp(r.Lower), 0, "the witness falls short of the lower bound")
	require.True(t, r.Exact == nil || value.ContainsRat(r.Exact), "the witness does not attain the exact value")
	require.True(t, r.Verdict != supnorm.Refuted || compare(value.Hi(), tr.options.Eps) > 0, "the witness refutes nothing")
	tr.tally.add("oracle", "witnesses")
	tr.samples = append(append(tr.samples, r.Witness), tr.neighbours(tr.problem.Domain, r.Witness)...)
}

// requireCloserRunAgrees asks for a small tolerance. That run's witness is a far better sample
// than chance gives.
func (tr *trial) requireCloserRunAgrees(budget time.Duration) {
	ctx, stop := withCPULimit(tr.t.Context(), budget)
	defer stop()
	closer, err := supnorm.Certify(ctx, tr.problem, supnorm.Options{Threads: 1, Tol: big.NewRat(1, 1e10)})
	require.NoError(tr.t, err)
	require.True(tr.t, closer.Lower.Cmp(tr.result.Upper) <= 0 && tr.result.Lower.Cmp(closer.Upper) <= 0, "a second run does not overlap")
	if closer.Witness != nil {
		tr.samples = append(tr.samples, closer.Witness)
	}
}

func (tr *trial) requireSamplesWithin() {
	r := tr.result
	for _, point := range tr.samples {
		value := errorAt(tr.problem, point, func(v *interval.Interval) bool { return v.Hi().Cmp(r.Upper) <= 0 })
		require.True(tr.t, value.Lo().Cmp(r.Upper) <= 0, "the error at %v exceeds the upper bound", point)
		require.True(tr.t, r.Verdict != supnorm.Proved || compare(value.Lo(), tr.options.Eps) <= 0, "the error at %v exceeds the proved eps", point)
		tr.tally.add("oracle", "sampled points")
	}
}

func (tr *trial) requireExactAnswer() {
	if tr.plain == "" {
		return
	}
	t, r := tr.t, tr.result
	answer, ok := exact.Sup(t.Context(), tr.net, nettest.Target(t, tr.plain, 1), tr.problem.Domain, nil)
	require.True(t, ok, "there is no exact answer")
	tr.requireOverlap("the exact answer", answer.AtWitness, answer.Sup)
	require.True(t, answer.Sup != nil || r.Upper.IsInf(), "the sup is infinite")
}

// requireOverlap compares the result with another enclosure. A nil upper bound is infinite.
func (tr *trial) requireOverlap(oracle string, lower, upper *big.Rat) {
	t, r := tr.t, tr.result
	require.True(t, compare(r.Upper, lower) >= 0, "%s is above the upper bound", oracle)
	require.True(t, upper == nil || !r.Unbounded && compare(r.Lower, upper) <= 0, "%s is below the lower bound", oracle)
	require.True(t, r.Verdict != supnorm.Proved || lower.Cmp(tr.options.Eps) <= 0, "%s is above the proved eps", oracle)
	tr.tally.add("oracle", "comparisons with "+oracle)
}

// requireCertificateChecks takes the steps of verify check, from the bytes of the file.
func (tr *trial) requireCertificateChecks() {
	t, written := tr.t, tr.result.Certificate
	data, err := certificate.Marshal(certificate.KindSup, written.Claim, written.Proof)
	require.NoError(t, err)
	file, err := certificate.Parse(data)
	require.NoError(t, err)
	read, err := file.Sup()
	require.NoError(t, err)
	statement, err := read.Check(t.Context(), certificate.Options{Threads: 1})
	require.NoError(t, err, "the certificate does not check")
	require.Equal(t, tr.result.Verdict, statement.Verdict(), "the certificate's verdict differs")
	_, err = read.Check(t.Context(), certificate.Options{Threads: 1, Float64: supnorm.PortableFloat64()})
	require.NoError(t, err, "the certificate does not check in float64")
	tr.tally.add("oracle", "certificates checked")
}
