package supnorm

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/internal/cutoff"
	"github.com/minwidth/minwidth/internal/proof/twin"
	"github.com/minwidth/minwidth/internal/search"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/taylor"
)

// methodPast marks an upper bound that rests on the word of a file.
const methodPast = "the resumed certificate's own bounds, not yet checked"

var errFalsePast = errors.New("cannot resume: the error exceeds the certificate's upper bound; make it again")

// past is the work of earlier runs.
type past struct {
	*certificate.Statement
	// asked may have two networks, and then the statement is about their difference.
	asked Problem
	proof certificate.Proof
	// closed and bounded are as in certificate.Work.
	closed, bounded *big.Float
	// trees are those that the run has not yet taken up, by their boxes.
	trees map[string]certificate.Tree
}

// readPast reads a certificate that is to be built on. A shard's bounds are those of its share.
func readPast(c *certificate.Sup, asShare bool) (*past, error) {
	claim, work := c.Claim, c.Proof.Work
	if asShare {
		claim.Upper, claim.Unbounded = work.Upper, work.Unbounded
	}
	statement, err := claim.Statement()
	if err != nil {
		return nil, err
	}
	if statement.Against != nil && asShare {
		return nil, errors.New("the certificate was made for another problem: it compares two networks")
	}
	asked := Problem{Network: statement.Network, Target: statement.Target, Domain: statement.Domain, Against: statement.Against}
	statement.Problem, statement.Against = asked.direct(), nil
	pieces, err := c.Proof.Pieces(statement.Problem)
	if err != nil {
		return nil, err
	}
	p := &past{Statement: statement, asked: asked, proof: c.Proof, trees: map[string]certificate.Tree{}}
	for _, piece := range pieces {
		if piece.Tree != "" {
			p.trees[fmt.Sprint(piece.Sides)] = piece.Tree
		}
	}
	if len(p.trees) > 0 {
		var closedErr, boundedErr error
		p.closed, closedErr = parseHex(work.Closed)
		p.bounded, boundedErr = parseHex(work.Bounded)
		if cmp.Or(closedErr, boundedErr) != nil {
			return nil, errors.New("the proof's record of its work is damaged")
		}
	}
	return p, nil
}

func parseHex(text string) (*big.Float, error) {
	x, _, err := big.ParseFloat(text, 0, uint(4*len(text)), big.ToPositiveInf)
	return x, err
}

func recall(c *certificate.Sup, problem Problem, shard Shard) (*past, error) {
	isShard := shard != Shard{}
	if work := c.Proof.Work; isShard && (work.Shards != shard.Count || !slices.Equal(work.Present, []int{shard.Index})) {
		return nil, fmt.Errorf("the certificate is %s, not shard %s", describeShards(work), shard)
	}
	p, err := readPast(c, isShard)
	if err != nil {
		return nil, err
	}
	if part := difference(p.asked, problem); part != "" {
		return nil, fmt.Errorf("the certificate was made for another problem: its %s differs", part)
	}
	if p.WitnessEnd != nil { // the search soon finds another
		p.Witness, p.WitnessEnd, p.Lower = nil, nil, new(big.Rat)
	}
	if p.Witness != nil && !p.Domain.Contains(p.Witness) {
		return nil, errors.New("the certificate's witness is not in the domain")
	}
	return p, nil
}

// difference names a part in which two problems differ, if any does.
func difference(a, b Problem) string {
	// A network that cannot be written is in no certificate.
	netA, _ := network.Marshal(a.Network)
	netB, _ := network.Marshal(b.Network)
	switch {
	case !bytes.Equal(netA, netB):
		return "network"
	case (a.Against == nil) != (b.Against == nil):
		return "target"
	case a.Against != nil && !twin.Identical(a.Against, b.Against):
		return "second network"
	case a.Against == nil && a.Target.String() != b.Target.String():
		return "target"
	case a.Domain.String() != b.Domain.String():
		return "domain"
	}
	return ""
}

func (p *past) lower(g goal) *big.Float { return g.below(p.Lower) }

// checkLower drops the earlier lower bound unless its witness shows it. It returns false if ctx
// ended before that was known.
func (p *past) checkLower(ctx context.Context) bool {
	grace, cancel := cutoff.Grace(ctx)
	defer cancel()
	p.Unbounded = false // every run finds that out for itself
	if p.CheckLower(grace, &p.proof) == nil {
		return true
	}
	p.Lower = new(big.Rat)
	return grace.Err() == nil
}

// restore puts the earlier result in place of one that was cut short before it caught up.
func (r *recorder) restore(result *Result) error {
	p, g := r.past, r.goal
	upper := infinity()
	if p.Upper != nil {
		upper = up(g.bits() + 128).SetRat(p.Upper)
	}
	hasTrees := len(p.proof.Parts) > 0
	if result.Verdict != Undecided || hasTrees && len(p.trees) == 0 || !hasTrees && result.Upper.Cmp(upper) <= 0 {
		return nil
	}
	result.Upper, result.Unbounded, result.proof, result.Method = upper, false, p.proof, methodPast
	if p.Witness != nil && (result.Witness == nil || p.lower(g).Cmp(result.Lower) > 0) {
		result.Lower, result.Witness, result.WitnessEnd = p.lower(g), p.Witness, nil
	}
	if result.Lower.Cmp(upper) > 0 {
		if !r.isPartial() {
			return errFalsePast
		}
		result.Upper = result.Lower // the witness is in another share
	}
	g.judge(result, g.eps != nil && p.Upper != nil && p.Upper.Cmp(g.eps) <= 0)
	return nil
}

// recallWitness starts from the earlier witness, whose error was written with few digits.
func (r *run) recallWitness() {
	if p := r.recorder.past; p != nil && p.Witness != nil {
		r.search.Offer(search.Witness{Lower: p.lower(r.goal), Point: p.Witness})
		r.await(func() { r.search.Try(r.ctx, p.Witness) })
	}
}

// startOf says how a recorded run opens a box: as an earlier run left it, as this shard's share, or
// else whole. It needs the lock.
func (r *run) startOf(sides []expr.Side) search.Start {
	rec := r.recorder
	start := search.Start{Partial: rec.isPartial() && r.problem.Domain.Bounded()}
	if start.Partial {
		start.Tree = search.ShardTree(rec.Shard.Index, rec.Shard.Count, len(taylor.Varying(sides)))
	}
	if key, p := fmt.Sprint(sides), rec.past; p != nil && p.trees[key] != "" {
		start.Tree, start.Settings, start.Closed, start.Bounded = p.trees[key], p.proof.Settings, p.closed, p.bounded
		delete(p.trees, key)
		if strings.ContainsAny(string(start.Tree), string(certificate.Closed)+string(certificate.Bounded)) {
			rec.trustsPast = true
		}
		start.KeepClosed = r.keeps(p.closed)
	}
	return start
}

// keeps reports whether cells that were closed at this bound meet the goal. It allows the whole
// tolerance, since a witness loses a little of it when it is written.
func (r *run) keeps(closed *big.Float) bool {
	g, lower := r.goal, r.search.Lower()
	return lower != nil && g.wantsTolerance() && g.isTight(lower, closed) && (g.exceedsEps(lower) || !g.exceedsEps(closed))
}

func describeShards(work certificate.Work) string {
	switch len(work.Present) {
	case 0:
		return "that of a whole run"
	case 1:
		return "shard " + Shard{work.Present[0], work.Shards}.String()
	}
	return fmt.Sprintf("a merge of %d of %d shards", len(work.Present), work.Shards)
}
