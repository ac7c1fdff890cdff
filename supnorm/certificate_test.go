package supnorm_test

import (
	"context"
	"fmt"
	"math/big"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/internal/nettest"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/supnorm"
)

// reread passes a certificate through its file format.
func reread(t testing.TB, c *certificate.Sup) *certificate.Sup {
	t.Helper()
	data, err := certificate.Marshal(certificate.KindSup, c.Claim, c.Proof)
	require.NoError(t, err)
	file, err := certificate.Parse(data)
	require.NoError(t, err)
	c, err = file.Sup()
	require.NoError(t, err)
	return c
}

func checked(t testing.TB, c *certificate.Sup) *certificate.Statement {
	t.Helper()
	statement, err := reread(t, c).Check(t.Context(), certificate.Options{})
	require.NoError(t, err)
	return statement
}

func recorded(t testing.TB, p supnorm.Problem, eps, tol string, recording supnorm.Recording) *supnorm.Result {
	t.Helper()
	result, err := supnorm.Certify(t.Context(), p, supnorm.Options{Eps: rat(t, eps), Tol: rat(t, tol), Record: &recording})
	require.NoError(t, err)
	return result
}

func TestEveryRouteIsCertified(t *testing.T) {
	for _, c := range []struct {
		net, target, domain, eps, tol string
		method                        certificate.Method
		verdict                       supnorm.Verdict
	}{
		{"relu 1,0", "x/3", "-1,2", "", "", certificate.Exact, supnorm.Enclosed},
		{"relu 1,0", "x/3", "-1,2", "4/3", "", certificate.Exact, supnorm.Proved},
		{"relu 1,0", "x/3", "-1,inf", "", "", certificate.Exact, supnorm.Enclosed},
		{"relu 1,0", "x/3", "-1,inf", "100", "", certificate.Exact, supnorm.Refuted},
		{"tanh 1,1,0", "tanh(x+y)+1/3", "[0,1]^2", "", "", certificate.Constant, supnorm.Enclosed},
		{"tanh 1,0", "tanh(x)+1/3", "1,1", "1/3", "", certificate.Constant, supnorm.Proved},
		{"tanh 1,0", "x", "pi,pi", "", "1e-40", certificate.Point, supnorm.Enclosed},
		{"elu 1,0 | identity 1,0", "leakyrelu:0.3", "-3,inf", "", "1e-30", certificate.Convexity, supnorm.Enclosed},
		{"identity 0,0", "sin(x)", "0,3", "1", "", certificate.Intervals, supnorm.Proved},
		{"identity 0,0", "sin(x)", "0,3", "1", "1e-6", certificate.Intervals, supnorm.Proved},
		{"tanh 1,0", "x*x", "0,inf", "", "", certificate.Growth, supnorm.Enclosed},
		{"tanh 1,0", "x*x", "-inf,0", "1e6", "", certificate.Growth, supnorm.Refuted},
		{"tanh 1,0", "erf(x)", "-inf,inf", "", "1e-6", certificate.Subdivision, supnorm.Enclosed},
		{"tanh 0.01,0", "erf(x/100)", "-inf,inf", "", "", certificate.Subdivision, supnorm.Enclosed},
		{"tanh 1,0", "0", "0,inf", "1", "", certificate.Subdivision, supnorm.Proved},
		{"tanh 1,0", "sin(x)", "-pi,pi/3", "", "1e-40", certificate.Subdivision, supnorm.Enclosed},
		{"tanh 1,1,0", "x*y", "disk", "", "1e-5", certificate.Subdivision, supnorm.Enclosed},
		{"gelu 1,1,1,0", "sqrt(x)*z", "[0,1]x[2,2]x[0,1]", "", "", certificate.Subdivision, supnorm.Enclosed},
		{"tanh 1,1,0", "x*y", "[-1,1]^2", "0.5", "", certificate.Intervals, supnorm.Refuted},
		{"tanh 1,0", "1e400*sin(x)", "0,3", "", "", certificate.Subdivision, supnorm.Enclosed},
	} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			p := problem(t, c.net, c.target, c.domain)
			result := recorded(t, p, c.eps, c.tol, supnorm.Recording{})
			require.Equal(t, c.verdict, result.Verdict)
			require.Equal(t, c.method, result.Certificate.Proof.Method)
			require.Equal(t, c.verdict, checked(t, result.Certificate).Verdict())

			resumed := recorded(t, p, c.eps, c.tol, supnorm.Recording{Resume: reread(t, result.Certificate)})
			require.Equal(t, c.verdict, checked(t, resumed.Certificate).Verdict())

			shards := shardsOf(t, p, c.eps, c.tol, 2)
			merged, err := supnorm.Merge(shards)
			require.NoError(t, err)
			require.Equal(t, c.verdict, checked(t, merged.Certificate).Verdict())
			merged, err = supnorm.Merge(shards[1:])
			require.NoError(t, err)
			require.Equal(t, []int{1}, merged.Missing)
			require.Contains(t, []supnorm.Verdict{supnorm.Undecided, supnorm.Refuted}, checked(t, merged.Certificate).Verdict())
		})
	}
}

// ridges has a sup of 1, which many points nearly attain.
func ridges(t testing.TB) supnorm.Problem {
	return problem(t, "identity 0,0,0", "2*sin(3*x)*cos(3*x)*cos(7*y)", "[-1,1]^2")
}

func requireHoldsOne(t testing.TB, s *certificate.Statement) {
	t.Helper()
	one := big.NewRat(1, 1)
	require.True(t, s.Lower.Cmp(one) <= 0 && (s.Upper == nil || s.Upper.Cmp(one) >= 0), "[%v, %v]", s.Lower, s.Upper)
}

func TestInterruptedRunsResume(t *testing.T) {
	p := problem(t, "identity 0,0,0", "2*sin(5*x)*cos(5*x)*cos(9*y)", "[-1,1]^2")
	var last *certificate.Sup
	for limit := time.Microsecond; ; limit += limit / 2 {
		ctx, cancel := context.WithTimeout(t.Context(), limit)
		result, err := supnorm.Certify(ctx, p, supnorm.Options{Tol: rat(t, "1e-9"), Record: &supnorm.Recording{Resume: last}})
		cancel()
		require.NoError(t, err)
		if last != nil {
			require.Equal(t, last.Proof.Work.Boxes+result.Boxes, result.Certificate.Proof.Work.Boxes)
		}
		last = reread(t, result.Certificate)
		statement := checked(t, last)
		requireHoldsOne(t, statement)
		if result.Verdict == supnorm.Enclosed {
			require.Equal(t, supnorm.Enclosed, statement.Verdict())
			break
		}
	}
	require.Zero(t, recorded(t, p, "", "1e-9", supnorm.Recording{Resume: last}).Boxes, "finished work is not done again")

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	result, err := supnorm.Certify(ctx, p, supnorm.Options{Tol: rat(t, "1e-9"), Record: &supnorm.Recording{Resume: last}})
	require.NoError(t, err)
	require.Equal(t, last.Proof.Parts, result.Certificate.Proof.Parts, "a run with no time loses nothing")
}

func TestResumeTightens(t *testing.T) {
	last := recorded(t, ridges(t), "1.5", "", supnorm.Recording{}).Certificate
	for _, tol := range []string{"1e-2", "1e-7"} {
		last = recorded(t, ridges(t), "", tol, supnorm.Recording{Resume: last}).Certificate
		statement := checked(t, last)
		require.Equal(t, supnorm.Enclosed, statement.Verdict())
		requireHoldsOne(t, statement)
	}
}

func TestResumeRefusesAnotherProblem(t *testing.T) {
	c := recorded(t, ridges(t), "", "", supnorm.Recording{}).Certificate
	for part, p := range map[string]supnorm.Problem{
		"network": problem(t, "identity 0,1e-30,0", "2*sin(3*x)*cos(3*x)*cos(7*y)", "[-1,1]^2"),
		"target":  problem(t, "identity 0,0,0", "2*sin(3*x)*cos(3*x)*cos(8*y)", "[-1,1]^2"),
		"domain":  problem(t, "identity 0,0,0", "2*sin(3*x)*cos(3*x)*cos(7*y)", "disk"),
	} {
		_, err := supnorm.Certify(t.Context(), p, supnorm.Options{Record: &supnorm.Recording{Resume: c}})
		require.ErrorContains(t, err, "its "+part+" differs")
	}
	_, err := supnorm.Certify(t.Context(), ridges(t), supnorm.Options{Record: &supnorm.Recording{Resume: c, Shard: supnorm.Shard{Index: 1, Count: 2}}})
	require.ErrorContains(t, err, "not shard 1/2")
}

func shardsOf(t testing.TB, p supnorm.Problem, eps, tol string, count int) (shards []supnorm.NamedShard) {
	t.Helper()
	for index := 1; index <= count; index++ {
		shard := supnorm.Shard{Index: index, Count: count}
		result := recorded(t, p, eps, tol, supnorm.Recording{Shard: shard})
		require.True(t, result.Upper.IsInf())
		shards = append(shards, supnorm.NamedShard{Name: shard.String(), Sup: reread(t, result.Certificate)})
	}
	return shards
}

func TestMerge(t *testing.T) {
	shards := shardsOf(t, ridges(t), "", "", 3)
	partial, err := supnorm.Merge([]supnorm.NamedShard{shards[2], shards[0]})
	require.NoError(t, err)
	require.Equal(t, []int{2}, partial.Missing)

	forged := *partial.Certificate
	forged.Claim.Upper = forged.Proof.Work.Upper
	_, err = forged.Check(t.Context(), certificate.Options{})
	require.ErrorContains(t, err, "a shard is missing")

	whole, err := supnorm.Merge([]supnorm.NamedShard{{Name: "partial", Sup: reread(t, partial.Certificate)}, shards[1]})
	require.NoError(t, err)
	require.Empty(t, whole.Missing)
	require.False(t, strings.ContainsAny(string(whole.Certificate.Proof.Parts[0].Tree), "-?"))
	finished := recorded(t, ridges(t), "", "", supnorm.Recording{Resume: partial.Certificate})
	for _, c := range []*certificate.Sup{whole.Certificate, finished.Certificate} {
		statement := checked(t, c)
		require.Equal(t, supnorm.Enclosed, statement.Verdict())
		requireHoldsOne(t, statement)
	}

	_, err = supnorm.Merge(append(shards[:2:2], shards[1]))
	require.ErrorContains(t, err, "shard 2/3 is in both")
	_, err = supnorm.Merge(append(shardsOf(t, ridges(t), "", "", 2)[:1], shards...))
	require.ErrorContains(t, err, "1/2 is foreign: its number of shards differs")
	_, err = supnorm.Merge(append(shards[:2:2], shardsOf(t, ridges(t), "2", "", 3)[2]))
	require.ErrorContains(t, err, "3/3 is foreign: its eps differs")
}

// The sup of ridges is 1, so no witness shows a lower bound of 2.
func TestLowerBoundsAreNotTakenOnTrust(t *testing.T) {
	shards := shardsOf(t, ridges(t), "", "", 2)
	shards[1].Claim.Lower = "2"
	_, err := supnorm.Merge(shards)
	require.ErrorContains(t, err, "2/2 is damaged: the error at the witness does not reach")

	shards = shardsOf(t, ridges(t), "", "", 2)
	shards[0].Proof.Work.Unbounded = true
	_, err = supnorm.Merge(shards)
	require.ErrorContains(t, err, "1/2 is damaged")

	forged := recorded(t, ridges(t), "", "", supnorm.Recording{}).Certificate
	forged.Claim.Lower, forged.Claim.Upper = "2", "3"
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	for _, ctx := range []context.Context{t.Context(), ended} {
		options := supnorm.Options{Eps: big.NewRat(3, 2), Record: &supnorm.Recording{Resume: forged}}
		result, err := supnorm.Certify(ctx, ridges(t), options)
		require.NoError(t, err)
		require.NotEqual(t, supnorm.Refuted, result.Verdict)
		require.LessOrEqual(t, result.Lower.Cmp(big.NewFloat(1)), 0)
	}
}

func TestUpperBoundsBelowAWitnessAreRefused(t *testing.T) {
	shards := shardsOf(t, ridges(t), "", "", 2)
	shards[0].Proof.Work.Upper, shards[1].Proof.Work.Upper = "0.5", "0.5"
	_, err := supnorm.Merge(shards)
	require.ErrorContains(t, err, "exceeds the shards' upper bound")

	forged := recorded(t, ridges(t), "", "", supnorm.Recording{}).Certificate
	forged.Proof.Work.Closed = "0x1p-1"
	_, err = supnorm.Certify(t.Context(), ridges(t), supnorm.Options{Record: &supnorm.Recording{Resume: forged}})
	require.ErrorContains(t, err, "exceeds the certificate's upper bound")
}

func TestShardsShareTheWork(t *testing.T) {
	net, err := network.ReadFile("../bench/nets/five-tanh.json")
	require.NoError(t, err)
	p := supnorm.Problem{Network: net, Target: nettest.Target(t, "sin(x1+x2)*x3+cos(x4)*x5", 5), Domain: nettest.Domain(t, "[-1,1]^5")}
	const count = 16
	var total, most int64
	for _, shard := range shardsOf(t, p, "", "", count) {
		total, most = total+shard.Proof.Work.Boxes, max(most, shard.Proof.Work.Boxes)
	}
	require.LessOrEqual(t, 2*total, 3*recorded(t, p, "", "", supnorm.Recording{}).Boxes)
	require.LessOrEqual(t, most*count, 2*total)
}

// At the corner (1,0) the checker's model is a little wider than the search's, and blames the wrong side.
func TestALeafIsHalvedAlongEverySideIfBlameFails(t *testing.T) {
	const net = "celu -1,-1.05,-0.87 268585678929395/2^50,-344939881067835/2^50,0.5 | identity 7525801086939905/2^53,-0.25,0.36"
	p := problem(t, net, "x", "[-1,1]^2 where abs(y)+abs(x)<=1")
	result, err := supnorm.Certify(t.Context(), p, supnorm.Options{Tol: rat(t, "1e-25"), Threads: 1, Record: new(supnorm.Recording)})
	require.NoError(t, err)
	require.Equal(t, supnorm.Enclosed, checked(t, result.Certificate).Verdict())
}
