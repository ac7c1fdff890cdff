package certificate

import (
	"fmt"
	"strconv"
)

// Tree is a subdivision of a box, as the steps of its nodes in preorder:
//
//	tree = "." | "?" | "-" | "!" tree | model tree | split tree tree
//
// A model is a capital letter and a split a small one. The letter counts from 0 to 25, and a
// decimal number before it adds that many times 26.
type Tree string

// Op is what a [Step] does. Each is the character that stands for it, with an index of 0.
type Op byte

// The steps.
const (
	// Closed is a leaf that the model in force bounds.
	Closed Op = '.'
	// Open is a leaf that is yet to be bounded, and Absent one that belongs to another shard.
	Open   Op = '?'
	Absent Op = '-'
	// Bounded is a cell that the model in force bounds. The tree after it is unfinished work
	// towards a better bound.
	Bounded Op = '!'
	// Model puts in force a new model of the cell, with the numbered setting.
	Model Op = 'A'
	// Split halves the cell along the numbered variable. The lower half comes first.
	Split Op = 'a'
)

const letters = 26

// Subtrees is the number of trees that follow the step.
func (op Op) Subtrees() int {
	switch op {
	case Split:
		return 2
	case Model, Bounded:
		return 1
	case Closed, Open, Absent:
	}
	return 0
}

// Step is a node of a [Tree].
type Step struct {
	Op    Op
	Index int
}

// Append writes the step.
func (s Step) Append(text []byte) []byte {
	if s.Index >= letters {
		text = strconv.AppendInt(text, int64(s.Index/letters), 10)
	}
	return append(text, byte(s.Op)+byte(s.Index%letters))
}

// Next takes a step off the front. Its Op is 0 if the text starts with none.
func (t *Tree) Next() Step {
	const maxDigits = 7
	text, count := *t, 0
	for i := range min(len(text), maxDigits+1) {
		switch c := Op(text[i]); {
		case '0' <= c && c <= '9':
			count = 10*count + int(c-'0')
		case Model <= c && c < Model+letters:
			*t = text[i+1:]
			return Step{Model, letters*count + int(c-Model)}
		case Split <= c && c < Split+letters:
			*t = text[i+1:]
			return Step{Split, letters*count + int(c-Split)}
		case i == 0 && (c == Closed || c == Open || c == Absent || c == Bounded):
			*t = text[1:]
			return Step{Op: c}
		default:
			return Step{}
		}
	}
	return Step{}
}

// Subtree takes a whole tree off the front of a valid text.
func (t *Tree) Subtree() Tree {
	start := *t
	for missing := 1; missing > 0; {
		missing += t.Next().Op.Subtrees() - 1
	}
	return start[:len(start)-len(*t)]
}

// Validate confirms that the text is exactly one tree, within [MaxDepth], for a box with the
// given number of variables and a proof with that of settings.
func (t Tree) Validate(variables, settings int) error {
	rest := t
	// pending has the depth of each subtree that is still to come.
	for pending := []int{0}; len(pending) > 0; {
		at, depth := len(t)-len(rest)+1, pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		step := rest.Next()
		switch {
		case at > len(t):
			return invalid("the tree ends too soon: a leaf is missing, so the domain is not covered")
		case step.Op == 0:
			return fmt.Errorf("character %d of the tree is not a step; the file is damaged", at)
		case step.Op == Split && step.Index >= variables:
			return invalid("character %d of the tree splits variable %d, and the box has only %d", at, step.Index+1, variables)
		case step.Op == Model && step.Index >= settings:
			return invalid("character %d of the tree names setting %d, and the proof has only %d", at, step.Index+1, settings)
		case depth > MaxDepth:
			return fmt.Errorf("the tree is deeper than the limit of %d steps", MaxDepth)
		}
		for range step.Op.Subtrees() {
			pending = append(pending, depth+1)
		}
	}
	if rest != "" {
		return invalid("the tree goes on after its last leaf, at character %d", len(t)-len(rest)+1)
	}
	return nil
}
