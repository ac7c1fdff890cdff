package expr

import (
	"errors"
	"fmt"

	"github.com/minwidth/minwidth/number"
)

// constraintList collects inequalities as nodes that must be <= 0, or < 0 where strict.
type constraintList struct {
	*builder
	outputs []int
	strict  []bool
}

func parseConstraints(texts []string, inputs int) (*Program, []bool, error) {
	list := constraintList{builder: newBuilder(inputs)}
	for _, text := range texts {
		if err := list.read(text); err != nil {
			if hasDecimalComma(text, list.read) {
				err = errors.New("a decimal takes a point, as in x<=0.5; a comma starts another constraint")
			}
			return nil, nil, fmt.Errorf("constraint %s: %w", number.Quote(text), err)
		}
	}
	p, err := list.finish(list.outputs...)
	if err != nil {
		return nil, nil, fmt.Errorf("constraint: %w", err)
	}
	return p, list.strict, nil
}

func (l *constraintList) read(text string) error {
	tree, err := parse(constraintsParser(), normalize(text))
	if err != nil {
		return err
	}
	for _, chain := range tree.Chains {
		comparisons, err := l.comparisons(chain)
		if err != nil {
			return err
		}
		for _, c := range comparisons {
			l.outputs = append(l.outputs, l.binary(OpSub, c.Smaller, c.Larger))
			l.strict = append(l.strict, c.Strict)
		}
	}
	return nil
}
