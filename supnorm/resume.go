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
	"github.com/minwidth/minwidth/internal/cutoff"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/number"
)

// methodPast marks an upper bound that rests on the word of a file.
const methodPast = "the resumed certificate's own bounds, not yet checked"

var errFalsePast = errors.New("cannot resume: the error exceeds the certificate's upper bound; make it again")

// past is the work of earlier runs.
type past struct {
	*certificate.Statement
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
	if statement.Against != nil {
		return nil, errors.New("the certificate was made for another problem: it compares two networks")
	}
	pieces, err := c.Proof.Pieces(statement.Problem)
	if err != nil {
		return nil, err
	}
	p := &past{Statement: statement, proof: c.Proof, trees: map[string]certificate.Tree{}}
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
	if part := difference(p.Problem, problem.direct()); part != "" {
		return nil, fmt.Errorf("the certificate was made for another problem: its %s differs", part)
	}
	if p.Witness != nil && !p.Domain.Contains(p.Witness) {
		return nil, errors.New("the certificate's witness is not in the domain")
	}
	return p, nil
}

// difference names a part in which two problems differ, if any does.
func difference(a, b certificate.Problem) string {
	// A network that cannot be written is in no certificate.
	netA, _ := network.Marshal(a.Network)
	netB, _ := network.Marshal(b.Network)
	switch {
	case !bytes.Equal(netA, netB):
		return "network"
	case a.Target.String() != b.Target.String():
		return "target"
	case a.Domain.String() != b.Domain.String():
		return "domain"
	}
	return ""
}

func (p *past) lower(g goal) *big.Float { return down(g.bits() + 128).SetRat(p.Lower) }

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
		result.Lower, result.Witness = p.lower(g), p.Witness
	}
	if result.Lower.Cmp(upper) > 0 {
		if !r.isPartial() {
			return errFalsePast
		}
		upper, result.Upper = result.Lower, result.Lower // the witness is in another share
	}
	if result.Witness != nil {
		result.Verdict = g.verdict(result.Lower, upper, g.eps != nil && p.Upper != nil && p.Upper.Cmp(g.eps) <= 0)
	}
	return nil
}

// recallWitness starts from the earlier witness, whose error was written with few digits.
func (r *run) recallWitness() {
	if p := r.recorder.past; p != nil && p.Witness != nil {
		r.offer(&witness{lower: p.lower(r.goal), confirmed: p.Witness})
		r.await(func() { r.offerPoint(p.Witness) })
	}
}

// planter turns a tree into nodes, and its open leaves into cells.
type planter struct {
	*search
	rest certificate.Tree
	// closed and bounded are the bounds of those steps, and reopens says that closed is not
	// good enough.
	closed, bounded *big.Float
	reopens         bool
}

// plant opens the box for a run that is recorded: as an earlier run left it, as this shard's
// share, or else whole. It needs the lock.
func (s *search) plant() {
	rec := s.recorder
	p := planter{search: s, rest: certificate.Tree(certificate.Open)}
	if rec.isPartial() && s.problem.Domain.Bounded() {
		p.rest, s.occupied = rec.Shard.top(s.variables), true
	}
	if key := fmt.Sprint(s.sides); rec.past != nil && rec.past.trees[key] != "" {
		p.rest, p.closed, p.bounded = rec.past.trees[key], rec.past.closed, rec.past.bounded
		delete(rec.past.trees, key)
		if strings.ContainsAny(string(p.rest), string(certificate.Closed)+string(certificate.Bounded)) {
			rec.trustsPast = true
		}
		if p.reopens = !s.accepts(p.closed); !p.reopens {
			s.closed = number.Max(s.closed, p.closed)
		}
		for _, setting := range rec.settings {
			s.precision = max(s.precision, setting.Precision-checkerGuard)
		}
	}
	root := rec.nodes.add(node{})
	rec.plots = append(rec.plots, plot{s.sides, root})
	p.plant(nil, trace{node: root})
	s.backlog.bound, s.backlog.planted, s.backlog.unvisited = p.closed, rec.nodes.count, []subtree{{root: root}}
}

// accepts reports whether cells closed at this bound meet the goal. It allows the whole
// tolerance, since a witness loses a little of it when it is written. It needs the lock.
func (r *run) accepts(closed *big.Float) bool {
	if r.best == nil {
		return closed.Sign() == 0 // only cells outside the domain are closed without a witness
	}
	g, lower := r.goal, r.best.lower
	return closed.Cmp(r.threshold(r.best, closed.Prec()+64)) <= 0 ||
		g.wantsTolerance() && g.isTight(lower, closed) && (g.exceedsEps(lower) || !g.exceedsEps(closed))
}

func (p *planter) plant(cell *certificate.Cell, at trace) {
	rec := p.recorder
	switch step := p.rest.Next(); {
	case step.Op == certificate.Split:
		first := rec.branch(at.node, int32(step.Index), 0)
		for i, half := range cell.Halves(step.Index) {
			p.plant(half, trace{first + nodeID(i), at.source})
		}
	case step.Op == certificate.Model:
		p.plant(cell, trace{rec.branch(at.node, whole, uint16(1+step.Index)), at.source})
	case step.Op == certificate.Bounded:
		p.plant(cell, trace{rec.branch(at.node, whole, 0), at.node})
	case step.Op == certificate.Closed && !p.reopens:
		rec.close(at.node)
	case step.Op == certificate.Closed:
		p.backlog.add(at.node)
	case step.Op == certificate.Absent && rec.isPartial():
		rec.nodes.at(at.node).absent = true
	case at.source != 0:
		p.reopen(cell, p.bounded, at)
	default:
		p.reopen(cell, infinity(), at)
	}
}

// reopen queues a cell in a tier that holds its coordinates exactly.
func (s *search) reopen(cell *certificate.Cell, upper *big.Float, at trace) {
	box, bits := cell.Within(nil, s.variables)
	if first := s.tiers[0]; bits+2 <= first.bits() {
		first.admit(box, upper, at)
		return
	}
	s.escalate(box, upper, at, min(bits+1, interval.MaxPrec), need{})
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
