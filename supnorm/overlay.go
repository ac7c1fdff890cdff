package supnorm

import "github.com/minwidth/minwidth/certificate"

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
