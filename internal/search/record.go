package search

import (
	"bytes"
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/number"
)

const (
	// maxNodes keeps the record within 400 MB.
	maxNodes = 1 << 25
	// checkerGuard is how many bits the checker gets beyond the search's: 64 for float64.
	checkerGuard = 11
)

// nodeID indexes the record's nodes. Node 0 is in no tree, and stands for no bound at all.
type nodeID int32

// node is one bounding of a cell.
type node struct {
	// first is the first child, or 0. There is one child if axis is whole, and otherwise two.
	first nodeID
	axis  int32
	// setting counts from 1 if the cell got a model of its own. It is 0 if it used that of the
	// nearest such ancestor.
	setting uint16
	// closed means that the node's own bound is final, whatever lies below it, and absent that
	// the cell is another shard's.
	closed, absent bool
}

// nodeList grows by chunks. A slice would need twice its size each time that it moved.
type nodeList struct {
	chunks [][]node
	count  nodeID
}

const chunkNodes = 1 << 12

func (l *nodeList) at(id nodeID) *node { return &l.chunks[id/chunkNodes][id%chunkNodes] }

func (l *nodeList) add(n node) nodeID {
	id := l.count
	if id%chunkNodes == 0 {
		l.chunks = append(l.chunks, make([]node, chunkNodes))
	}
	*l.at(id), l.count = n, id+1
	return id
}

// trace ties an open cell to the record: its latest node, and the one that gave its bound.
type trace struct{ node, source nodeID }

// record has the trees of a search's boxes. The search's lock guards it.
type record struct {
	nodes    nodeList
	settings []certificate.Setting
}

func newRecord() *record {
	r := new(record)
	r.nodes.add(node{})
	return r
}

// number returns what a node calls a setting.
func (r *record) number(s certificate.Setting) uint16 { return uint16(1 + intern(&r.settings, s)) }

// intern returns the place of a setting in a list, to which it is added if need be.
func intern(settings *[]certificate.Setting, s certificate.Setting) int {
	if i := slices.Index(*settings, s); i >= 0 {
		return i
	}
	*settings = append(*settings, s)
	return len(*settings) - 1
}

// branch appends a node's children, and returns the first.
func (r *record) branch(parent nodeID, axis int32, setting uint16) nodeID {
	n := r.nodes.at(parent)
	if n.first, n.axis = r.nodes.add(node{setting: setting}), axis; axis != whole {
		r.nodes.add(node{setting: setting})
	}
	return n.first
}

// close does nothing if nothing is recorded.
func (r *record) close(id nodeID) {
	if r != nil {
		r.nodes.at(id).closed = true
	}
}

// Proof is how the boxes are covered at one moment.
type Proof struct {
	Settings []certificate.Setting
	// Trees has an entry for each box, in the order in which they were opened.
	Trees []Tree
	// Closed and Bounded are the bounds of those steps of the trees, or -Inf.
	Closed, Bounded *big.Float
}

// Tree is the subdivision of a box.
type Tree struct {
	Sides []expr.Side
	Tree  certificate.Tree
}

// Snapshot returns the bounds together with their proof, which is empty without [Options.Record].
func (s *Search) Snapshot() (Bounds, Proof) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.record == nil {
		return s.bounds(), Proof{}
	}
	return s.bounds(), s.proof()
}

func (s *Search) proof() Proof {
	w := treeWriter{nodes: s.record.nodes, isSource: make([]bool, s.record.nodes.count)}
	proof := Proof{Settings: slices.Clone(s.record.settings), Closed: negativeInfinity(), Bounded: negativeInfinity()}
	for _, b := range s.boxes {
		proof.Closed = number.Max(proof.Closed, b.closedUpper())
		proof.Bounded = number.Max(proof.Bounded, b.sources(func(id nodeID) { w.isSource[id] = true }))
		proof.Trees = append(proof.Trees, Tree{b.sides, w.tree(b.root)})
	}
	return proof
}

// treeWriter writes trees with only the models on which some bound rests.
type treeWriter struct {
	nodes nodeList
	// isSource marks the nodes that bound an open cell.
	isSource []bool
	text     []byte
}

// erased stands in for a model that turned out to be of no use.
const erased = 0

func (w *treeWriter) tree(root nodeID) certificate.Tree {
	w.text = w.text[:0]
	w.write(root, false)
	return certificate.Tree(bytes.ReplaceAll(w.text, []byte{erased}, nil))
}

func (w *treeWriter) step(op certificate.Op, index int) {
	w.text = certificate.Step{Op: op, Index: index}.Append(w.text)
}

// write reports whether the subtree uses a model from above it. If covered is set, an ancestor
// already bounds its open leaves.
func (w *treeWriter) write(id nodeID, covered bool) (borrows bool) {
	n, start := w.nodes.at(id), len(w.text)
	if n.setting > 0 {
		w.step(certificate.Model, int(n.setting)-1)
	}
	end := len(w.text)
	if w.isSource[id] && !covered && !n.closed {
		w.step(certificate.Bounded, 0)
		borrows, covered = true, true
	}
	switch {
	case n.closed:
		w.step(certificate.Closed, 0)
		borrows = true
	case n.absent:
		w.step(certificate.Absent, 0)
	case n.first == 0:
		w.step(certificate.Open, 0)
	case n.axis == whole:
		borrows = w.write(n.first, covered) || borrows
	default:
		w.step(certificate.Split, int(n.axis))
		borrows = w.write(n.first, covered) || borrows
		borrows = w.write(n.first+1, covered) || borrows
	}
	if !borrows {
		clear(w.text[start:end])
	}
	return borrows && n.setting == 0
}
