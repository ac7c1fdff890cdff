package certificate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math/big"
	"runtime"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/minwidth/minwidth/claims/spec"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/proof/asymptote"
	"github.com/minwidth/minwidth/internal/proof/defined"
	"github.com/minwidth/minwidth/internal/proof/direct"
	"github.com/minwidth/minwidth/number"
	"github.com/minwidth/minwidth/taylor"
)

func init() { checkers[KindClaims] = checkClaims }

func checkClaims(ctx context.Context, file *File, options Options) (Report, error) {
	c, err := file.Claims()
	if err != nil {
		return nil, err
	}
	// Compiling takes no longer than reading does.
	s, err := c.Claim.Compile(context.WithoutCancel(ctx))
	if err == nil {
		err = options.confirmAmong(&c.Claim)
	}
	if err != nil {
		return nil, err
	}
	report, err := c.Claim.Report(s)
	if err != nil {
		return nil, err
	}
	progress := new(tally)
	err = progress.watch(ctx, options.Progress, func() error { return c.prove(ctx, s, options, progress) })
	reason := ReasonLoose
	if err != nil && errors.Is(err, ctx.Err()) {
		nothing := Outcome{Tol: c.Claim.Tol, Answers: NoFindings(s).Answers(s, nil, 1)}
		if report, err = nothing.Report(s); err == nil {
			reason, report.Checked = ReasonUnchecked, progress.String()
		}
	}
	if err != nil {
		return nil, err
	}
	if report.Verdict == Undecided {
		report.Reason = reason
	}
	return report, nil
}

// confirmAmong looks for the networks in the options among those of a claim that has been compiled.
func (o Options) confirmAmong(claim *ClaimsClaim) error {
	networks := slices.Collect(maps.Values(claim.Networks))
	for i, net := range []graph.Function{o.Net, o.Against} {
		if net == nil {
			continue
		}
		if !slices.ContainsFunc(networks, func(text jsontext.Value) bool { return denotes(text, net) }) {
			return invalid("the claim is not about the network that %s names", []string{"--net", "--against"}[i])
		}
		if err := net.Graph().Source.Float32Error(); err != nil && claim.Float32 != nil {
			return &InvalidError{err.Error()}
		}
		if claim.Float32 != nil && claim.Float32.ConstantRoundings < net.Graph().Source.Roundings {
			return errAllowance
		}
	}
	return nil
}

func (c *Claims) prove(ctx context.Context, s *spec.Spec, options Options, progress *tally) error {
	for _, cover := range slices.Concat(c.Proof.Covers, c.Proof.Float32) {
		if leaves, err := countLeaves(cover.Tree); err == nil {
			progress.total.Add(leaves)
		}
	}
	inReals := &answerChecker{ctx: ctx, spec: s, options: options, tally: progress}
	if err := inReals.prove(&c.Claim.Answers, c.Proof.Covers); err != nil || c.Claim.Float32 == nil {
		return err
	}
	claimed := c.Claim.Float32
	if claimed.ConstantRoundings < 0 || claimed.ConstantRoundings > maxConstantRoundings {
		return unreadable("constant_roundings", errors.New("it is out of range"))
	}
	if claimed.Answers == nil {
		return nil
	}
	calls := 0
	rounded, err := c.Claim.Source.CompileRounded(ctx, s, func(net graph.Function, box *expr.Domain) (*big.Rat, error) {
		calls++
		return c.proveAllowance(ctx, calls-1, Problem{Network: net, Domain: box}, options, progress)
	})
	if errors.Is(err, spec.ErrNoAllowance) || err == nil && calls != len(claimed.Allowances) {
		return errAllowance
	} else if err != nil {
		return err
	}
	inFloat32 := &answerChecker{ctx: ctx, spec: rounded, options: options, tally: progress}
	return inFloat32.prove(claimed.Answers, c.Proof.Float32)
}

// maxConstantRoundings is far above what any file has.
const maxConstantRoundings = 1 << 10

var errAllowance = &InvalidError{"the proof does not show that float32 stays within the allowances"}

// proveAllowance returns that of a call, counted from 0, on the box of its arguments.
func (c *Claims) proveAllowance(
	ctx context.Context, call int, p Problem, options Options, progress *tally,
) (*big.Rat, error) {
	claimed := c.Claim.Float32
	if call >= min(len(claimed.Allowances), len(c.Proof.Allowances)) ||
		claimed.ConstantRoundings < p.Network.Graph().Source.Roundings {
		return nil, errAllowance
	}
	allowance, err := number.ParseRat(claimed.Allowances[call])
	if err != nil {
		return nil, unreadable("allowance", err)
	}
	layers := &checker{
		Statement: &Statement{Problem: p}, proof: &Proof{Float32: c.Proof.Allowances[call : call+1]},
		threads: cmp.Or(max(options.Threads, 0), runtime.GOMAXPROCS(0)), floats: options.Float64, tally: progress,
	}
	layers.Arithmetic, layers.ConstantRoundings = claimed.Arithmetic, claimed.ConstantRoundings
	bound, err := layers.allowance(ctx, []graph.Function{p.Network}, taylor.FullMargin)
	if err == nil && !atMost(bound, allowance) {
		err = errAllowance
	}
	return allowance, err
}

// answerChecker proves the answers to one spec.
type answerChecker struct {
	ctx     context.Context
	spec    *spec.Spec
	options Options
	*tally
	// isDefined says that the whole graph is proved defined.
	isDefined bool
	// roundings spare the cases of a property from rounding its network again.
	roundings taylor.Roundings
}

func (c *answerChecker) prove(answers *Answers, covers []Cover) error {
	found, err := answers.Findings(c.spec)
	if err != nil {
		return err
	}
	if len(covers) != len(found.Claims)+2*len(found.Ranges) {
		return errors.New("the proof needs a cover for each claim, and two for each range")
	}
	if whole := c.spec.Whole(); whole != nil {
		err := defined.Problem(c.ctx, taylor.NewBig(53), whole)
		if _, unknown := errors.AsType[*defined.UnknownError](err); err != nil && !unknown {
			return invalid("%v", err)
		}
		c.isDefined = err == nil
	}
	if found.Point != nil && len(c.spec.Where) > 0 {
		err = c.admit(c.spec.Problem(graph.AllOf(c.spec.Where...)), found.Point, found.PointEnd)
	} else if found.Point != nil && !slices.EqualFunc(c.spec.Sides, found.Point, expr.Side.Contains) {
		err = errOutside
	}
	if err != nil {
		return err
	}
	for i := range found.Ranges {
		for _, end := range []spec.End{spec.Min, spec.Max} {
			cover := covers[len(found.Claims)+2*i+int(end)]
			if err := c.proveEnd(c.spec.RangeProblem(i, end), found.Ranges[i][end], found.Ranges[i][1-end],
				cover); err != nil {
				return about(fmt.Sprintf("the %v of range %d", end, i+1), err)
			}
		}
	}
	for i, claim := range found.Claims {
		if claim.Holds && claim.Witness == nil && found.ProvesByRanges(c.spec.Claims[i]) {
			continue
		}
		if err := c.proveClaim(c.spec.ClaimProblem(i), claim, covers[i]); err != nil {
			return about(fmt.Sprintf("claim %d", i+1), err)
		}
	}
	return nil
}

// about names the subject of an error, and keeps its kind.
func about(subject string, err error) error {
	if short, ok := errors.AsType[*InvalidError](err); ok {
		return invalid("%s: %s", subject, short.Reason)
	}
	return fmt.Errorf("%s: %w", subject, err)
}

var errOutside = &InvalidError{"a point that it gives is not shown to be in the domain"}

func (c *answerChecker) admit(p *graph.Problem, point, end []expr.Const) error {
	if !direct.New(p).HasWitness(c.ctx, point, end) {
		return errOutside
	}
	return nil
}

// witnessBits is the precision with which a witness is first tried.
const witnessBits = 48

func (c *answerChecker) proveClaim(p *graph.Problem, claim ClaimFinding, cover Cover) error {
	if claim.Witness != nil {
		isDecided := func(e direct.Excess) bool { return e.Holds || e.Fails }
		e, admitted := direct.New(p).AtWitness(c.ctx, claim.Witness, claim.WitnessEnd, witnessBits, isDecided)
		if !admitted {
			return errOutside
		}
		if !e.Fails {
			return invalid("it is not shown to fail at the witness")
		}
	}
	if claim.Holds {
		return c.proveUpper(p, nil, cover)
	}
	return nil
}

func (c *answerChecker) proveEnd(p *graph.Problem, end, other EndFinding, cover Cover) error {
	switch {
	case end.Witness != nil:
		if err := cmp.Or(c.admit(p, end.Witness, end.WitnessEnd), c.proveLower(p, end, other)); err != nil {
			return err
		}
	case end.Lower != nil:
		return invalid("the inner bound has no witness")
	}
	if end.Upper != nil {
		return c.proveUpper(p, end.Upper, cover)
	}
	return nil
}

func (c *answerChecker) proveLower(p *graph.Problem, end, other EndFinding) error {
	// The excess is everywhere at least minus the other end's upper bound, which is proved in its turn.
	if end.Lower == nil || other.Upper != nil && end.Lower.Cmp(opposite(other.Upper)) <= 0 {
		return nil
	}
	reaches := func(x *big.Float) bool { return FloatBound(x).Cmp(RatBound(end.Lower)) >= 0 }
	isDecided := func(e direct.Excess) bool { return reaches(e.Lower) || !reaches(e.Upper) }
	e, _ := direct.New(p).AtWitness(c.ctx, end.Witness, end.WitnessEnd, witnessBits, isDecided)
	if reaches(e.Lower) || e.Exact != nil && e.Exact.Cmp(end.Lower) >= 0 {
		return nil
	}
	return invalid("the inner bound is not shown at the witness")
}

// proveUpper shows that the excess is at most a bound or, if that is nil, that the goal holds.
func (c *answerChecker) proveUpper(p *graph.Problem, atMost *big.Rat, cover Cover) error {
	if !c.isDefined {
		if err := defined.Problem(c.ctx, taylor.NewBig(53), p); err != nil {
			return invalid("%v", err)
		}
	}
	if !(&expr.Domain{Sides: p.Sides}).Bounded() {
		core, found := asymptote.Core(c.ctx, p)
		if !found || atMost != nil {
			return invalid("it is not shown towards infinity")
		}
		p = core
	}
	if len(taylor.Varying(p.Sides)) > 0 {
		replay := Replay{
			Problem: p, AtMost: atMost, Settings: cover.Settings,
			Threads: c.options.Threads, Float64: c.options.Float64, Done: &c.done, roundings: &c.roundings,
		}
		return replay.Check(c.ctx, p.Sides, cover.Tree)
	}
	prover, point := direct.New(p), spec.Corner(p.Sides)
	shows := func(e direct.Excess) bool {
		if atMost == nil {
			return e.Holds
		}
		return FloatBound(e.Upper).Cmp(RatBound(atMost)) <= 0 || e.Exact != nil && e.Exact.Cmp(atMost) <= 0
	}
	if shows(prover.At(c.ctx, point, witnessBits, shows)) ||
		prover.ByIntervals(c.ctx, direct.Cell{Sides: p.Sides}).Outside {
		return nil
	}
	return invalid("it is not shown at the domain's only point")
}
