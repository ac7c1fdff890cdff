package expr

import (
	"errors"
	"slices"
	"strings"
	"unicode"
)

// Logic is a condition on the nodes of a [Scope], with its negations carried out. Without Terms it
// says that Smaller ≤ Larger, or Smaller < Larger if Strict.
type Logic struct {
	Smaller, Larger int
	Strict          bool
	// Terms must all hold or, if Any is set, one of them.
	Terms []Logic
	Any   bool
}

// Condition reads comparisons, which may be chains, joined by "not", "and", "or" and "implies" in
// falling precedence. Conditions that are listed with commas or semicolons must all hold.
func (s *Scope) Condition(text string) (logic Logic, err error) {
	err = s.read(text, func(text string) error {
		if err := checkShape(text); err != nil {
			return err
		}
		tree, err := parseMarked(conditionsParser(), text, markConditions(text))
		if err == nil {
			logic, err = joinAll(tree.List, false,
				func(_ int, t *implication) (Logic, error) { return s.implication(t, false) })
		}
		return err
	})
	return logic, err
}

func isConnective(word string) bool {
	return slices.Contains([]string{"not", "and", "or", "implies"}, strings.ToLower(word))
}

// markConditions replaces each opening bracket that holds a comparison, and is no call's, with U+0001.
// The brackets must be balanced.
func markConditions(text string) string {
	const mark = '\x01'
	marked := []byte(strings.ReplaceAll(text, string(mark), "?"))
	var open []int
	// holding counts the open brackets, from the outermost, that are known to hold a comparison.
	holding := 0
	for i := range len(text) {
		switch text[i] {
		case '(', '[':
			open = append(open, i)
		case ')', ']':
			open = open[:len(open)-1]
			holding = min(holding, len(open))
		case '<', '>', '=':
			for ; holding < len(open); holding++ {
				if at := open[holding]; text[at] == '(' && !endsInName(text[:at]) {
					marked[at] = mark
				}
			}
		}
	}
	return string(marked)
}

func endsInName(text string) bool {
	text = strings.TrimRight(text, " ")
	rest := strings.TrimRightFunc(text,
		func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) })
	return len(rest) < len(text) && !isConnective(text[len(rest):])
}

// The methods below compile a production or, if negated is set, its opposite.

func joinAll[T any](trees []T, isAny bool, compile func(i int, tree T) (Logic, error)) (Logic, error) {
	joined := Logic{Any: isAny}
	for i, tree := range trees {
		term, err := compile(i, tree)
		if err != nil || len(trees) == 1 {
			return term, err
		}
		joined.Terms = append(joined.Terms, term)
	}
	return joined, nil
}

// implication groups from the right: "a implies b implies c" is "not a or not b or c".
func (s *Scope) implication(tree *implication, negated bool) (Logic, error) {
	return joinAll(tree.Terms, !negated, func(i int, t *disjunction) (Logic, error) {
		return s.disjunction(t, negated != (i < len(tree.Terms)-1))
	})
}

func (s *Scope) disjunction(tree *disjunction, negated bool) (Logic, error) {
	return joinAll(tree.Terms, !negated,
		func(_ int, t *conjunction) (Logic, error) { return s.conjunction(t, negated) })
}

func (s *Scope) conjunction(tree *conjunction, negated bool) (Logic, error) {
	return joinAll(tree.Terms, negated, func(_ int, t *literal) (Logic, error) { return s.literal(t, negated) })
}

func (s *Scope) literal(tree *literal, negated bool) (Logic, error) {
	negated = negated != (len(tree.Nots)%2 == 1)
	if tree.Group != nil {
		return s.implication(tree.Group, negated)
	}
	comparisons, err := s.builder.comparisons(tree.Chain)
	if err != nil {
		return Logic{}, placed(tree.Pos.Offset, err)
	}
	return joinAll(comparisons, negated, func(_ int, c Logic) (Logic, error) {
		if negated {
			c = Logic{Smaller: c.Larger, Larger: c.Smaller, Strict: !c.Strict}
		}
		return c, nil
	})
}

// comparisons lists the inequalities of a chain.
func (b *builder) comparisons(tree *chain) (list []Logic, err error) {
	left, err := b.sum(tree.First)
	if err == nil && len(tree.Rest) == 0 {
		err = errors.New("it compares nothing: write it like x^2+y^2<=1")
	}
	if err != nil {
		return nil, err
	}
	for _, next := range tree.Rest {
		right, err := b.sum(next.Right)
		if err != nil {
			return nil, err
		}
		// An equation passes both tests, and so becomes two inequalities.
		if next.Relation[0] != '>' {
			list = append(list, Logic{Smaller: left, Larger: right, Strict: next.Relation == "<"})
		}
		if next.Relation[0] != '<' {
			list = append(list, Logic{Smaller: right, Larger: left, Strict: next.Relation == ">"})
		}
		left = right
	}
	return list, nil
}
