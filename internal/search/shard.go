package search

import (
	"math/bits"
	"math/rand/v2"

	"github.com/minwidth/minwidth/certificate"
)

// ShardTree is the start of the index-th of count shards, counted from 1. It halves the box along
// each variable in turn, in the same way for every shard. Each run of count neighbouring cells is
// dealt out one to a shard, from a start that varies, so that every shard gets some of a hard region.
func ShardTree(index, count, variables int) certificate.Tree {
	// More cells in a share balance better, and cost more.
	const leastShare = 32
	depth := bits.Len(uint(count*leastShare - 1))
	var text []byte
	var write func(level, cell int)
	write = func(level, cell int) {
		if level < depth {
			text = certificate.Step{Op: certificate.Split, Index: level % variables}.Append(text)
			write(level+1, 2*cell)
			write(level+1, 2*cell+1)
			return
		}
		leaf, start := certificate.Absent, rand.NewPCG(uint64(cell/count), 0).Uint64()>>1
		if (start+uint64(cell))%uint64(count) == uint64(index-1) {
			leaf = certificate.Open
		}
		text = certificate.Step{Op: leaf}.Append(text)
	}
	write(0, 0)
	return certificate.Tree(text)
}

// Share is the valid tree of one or more shards, with the settings that it refers to.
type Share struct {
	Tree     certificate.Tree
	Settings []certificate.Setting
}

// Overlay joins the shares of one box. It fails if they overlap.
func Overlay(shares []Share) (joined Share, ok bool) {
	var o overlay
	layers := make([]*layer, len(shares))
	for i, share := range shares {
		layers[i] = &layer{share.Tree, share.Settings}
	}
	ok = o.join(layers)
	return Share{certificate.Tree(o.text), o.settings}, ok
}

// overlay is a tree that is being put together from the trees of shards.
type overlay struct {
	text     []byte
	settings []certificate.Setting
}

// layer is what is left of one shard's tree, and the settings that it refers to.
type layer struct {
	rest     certificate.Tree
	settings []certificate.Setting
}

// join takes the tree of one cell off each layer. It fails unless those that are present
// split the cell in the same way, down to parts that only one of them has.
func (o *overlay) join(layers []*layer) bool {
	var present []*layer
	for _, l := range layers {
		if rest := l.rest; rest.Next().Op == certificate.Absent {
			l.rest = rest
		} else {
			present = append(present, l)
		}
	}
	switch len(present) {
	case 0:
		o.text = certificate.Step{Op: certificate.Absent}.Append(o.text)
		return true
	case 1:
		o.copy(present[0])
		return true
	}
	step := present[0].rest.Next()
	for _, l := range present[1:] {
		if step.Op != certificate.Split || l.rest.Next() != step {
			return false
		}
	}
	o.text = step.Append(o.text)
	for range step.Op.Subtrees() {
		if !o.join(present) {
			return false
		}
	}
	return true
}

func (o *overlay) copy(l *layer) {
	for tree := l.rest.Subtree(); tree != ""; {
		step := tree.Next()
		if step.Op == certificate.Model {
			step.Index = intern(&o.settings, l.settings[step.Index])
		}
		o.text = step.Append(o.text)
	}
}
