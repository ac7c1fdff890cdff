package search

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
	// planted is the end of the earlier search's nodes, and unvisited the parts of its tree that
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

// sources is as in [box]: each waiting leaf is the source of its own bound.
func (b *backlog) sources(yield func(nodeID)) *big.Float {
	if b.count == 0 {
		return negativeInfinity()
	}
	for id, waits := range b.waiting {
		if waits && yield != nil {
			yield(nodeID(id))
		}
	}
	return b.bound
}

// refill turns some waiting leaves into cells, if the queues have room. It needs the lock.
func (b *box) refill() {
	const batch = 1024
	log := &b.backlog
	for goal := max(log.count-batch, 0); log.count > goal && b.bytes <= b.options.QueueBytes/2; {
		last := len(log.unvisited) - 1
		at := log.unvisited[last]
		log.unvisited = log.unvisited[:last]
		switch n := b.record.nodes.at(at.root); {
		case int(at.root) < len(log.waiting) && log.waiting[at.root]:
			log.waiting[at.root] = false
			log.count--
			b.reopen(at.cell, log.bound, trace{at.root, at.root})
		case n.first == 0 || n.first >= log.planted: // another leaf of the earlier run
		case n.axis == whole:
			log.unvisited = append(log.unvisited, subtree{at.cell, n.first})
		default:
			halves := at.cell.Halves(int(n.axis))
			log.unvisited = append(log.unvisited, subtree{halves[1], n.first + 1}, subtree{halves[0], n.first})
		}
	}
}
