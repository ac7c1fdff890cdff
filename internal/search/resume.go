package search

import (
	"cmp"
	"math/big"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/number"
)

// Start says how a box begins. The zero value opens all of it.
type Start struct {
	// Upper, if set, is known to bound the box. No tree shows it, so a record ignores it.
	Upper *big.Float
	// Tree, which needs [Options.Record], is a [ShardTree] or a valid tree of an earlier search, with
	// its Settings. Closed and Bounded, the bounds of those steps, are taken on trust.
	Tree            certificate.Tree
	Settings        []certificate.Setting
	Closed, Bounded *big.Float
	// KeepClosed leaves the closed leaves so, even if the goal does not accept their bound.
	KeepClosed bool
	// Partial leaves the absent leaves to other shards.
	Partial bool
}

// planter turns a tree into nodes, and its open leaves into cells.
type planter struct {
	*box
	Start
}

// plant needs the lock.
func (b *box) plant(start Start) {
	if b.record == nil {
		b.reopen(nil, cmp.Or(start.Upper, infinity()), trace{})
		return
	}
	start.Tree = cmp.Or(start.Tree, certificate.Tree(certificate.Open))
	if start.Closed != nil && (start.KeepClosed || b.accepts(start.Closed)) {
		b.closed, start.KeepClosed = number.Max(b.closed, start.Closed), true
	}
	for _, setting := range start.Settings {
		b.precision = max(b.precision, setting.Precision-checkerGuard)
	}
	b.root = b.record.nodes.add(node{})
	(&planter{b, start}).plantCell(nil, trace{node: b.root})
	b.backlog.bound, b.backlog.planted = start.Closed, b.record.nodes.count
	b.backlog.unvisited = []subtree{{root: b.root}}
}

func (p *planter) plantCell(cell *certificate.Cell, at trace) {
	rec := p.record
	switch step := p.Tree.Next(); {
	case step.Op == certificate.Split:
		first := rec.branch(at.node, int32(step.Index), 0)
		for i, half := range cell.Halves(step.Index) {
			p.plantCell(half, trace{first + nodeID(i), at.source})
		}
	case step.Op == certificate.Model:
		p.plantCell(cell, trace{rec.branch(at.node, whole, rec.number(p.Settings[step.Index])), at.source})
	case step.Op == certificate.Bounded:
		p.plantCell(cell, trace{rec.branch(at.node, whole, 0), at.node})
	case step.Op == certificate.Closed && p.KeepClosed:
		rec.close(at.node)
	case step.Op == certificate.Closed:
		p.backlog.add(at.node)
	case step.Op == certificate.Absent && p.Partial:
		rec.nodes.at(at.node).absent = true
	case at.source != 0:
		p.reopen(cell, p.Bounded, at)
	default:
		p.reopen(cell, infinity(), at)
	}
}

// reopen queues a cell in a tier that holds its coordinates exactly.
func (b *box) reopen(cell *certificate.Cell, upper *big.Float, at trace) {
	place, bits := cell.Within(nil, b.variables)
	if first := b.tiers[0]; bits+2 <= first.bits() {
		first.admit(place, upper, at)
		return
	}
	b.escalate(place, upper, at, min(bits+1, interval.MaxPrec), need{})
}
