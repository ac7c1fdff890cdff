package supnorm

import (
	"math/big"

	"github.com/minwidth/minwidth/certificate"
)

// backlog has the leaves that an earlier run closed at a bound that is no longer good enough.
// They are open, but may be far more than fit in memory as cells, so they wait in the tree.
type backlog struct {
	// bound holds on every waiting leaf.
	bound *big.Float
	// waiting has an entry for each node up to the last such leaf.
	waiting []bool
	count   int64
	// planted is the end of the earlier run's nodes, and unvisited the parts of its tree that
	// may hold waiting leaves.
	planted   nodeID
	unvisited []subtree
}

type subtree struct {
	cell *certificate.Cell
	root nodeID
}

func (b *backlog) add(leaf nodeID) {
	for len(b.waiting) <= int(leaf) {
		b.waiting = append(b.waiting, false)
	}
	b.waiting[leaf] = true
	b.count++
}

func (b *backlog) upper() *big.Float {
	if b.count == 0 {
		return new(big.Float)
	}
	return b.bound
}

// sources is as in [tier]: each waiting leaf is the source of its own bound.
func (b *backlog) sources(yield func(nodeID)) *big.Float {
	for id, waits := range b.waiting {
		if waits {
			yield(nodeID(id))
		}
	}
	return b.upper()
}

// refill turns some waiting leaves into cells, if the queues have room. It needs the lock.
func (s *search) refill() {
	const batch = 1024
	b := &s.backlog
	for goal := max(b.count-batch, 0); b.count > goal && s.bytes <= s.options.QueueBytes/2; {
		last := len(b.unvisited) - 1
		at := b.unvisited[last]
		b.unvisited = b.unvisited[:last]
		switch n := s.recorder.nodes.at(at.root); {
		case int(at.root) < len(b.waiting) && b.waiting[at.root]:
			b.waiting[at.root] = false
			b.count--
			s.reopen(at.cell, b.bound, trace{at.root, at.root})
		case n.first == 0 || n.first >= b.planted: // another leaf of the earlier run
		case n.axis == whole:
			b.unvisited = append(b.unvisited, subtree{at.cell, n.first})
		default:
			halves := at.cell.Halves(int(n.axis))
			b.unvisited = append(b.unvisited, subtree{halves[1], n.first + 1}, subtree{halves[0], n.first})
		}
	}
}
