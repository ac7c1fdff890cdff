package expr

import (
	"errors"
	"fmt"
	"strings"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/number"
)

// ParseTarget reads a function of that many inputs: an activation, which applies to each input;
// rot:K; or expressions joined by ";", one for each output.
// It refuses a target such as ELU(0.5), which may mean elu:0.5 or a constant.
func ParseTarget(s string, inputs int) (*Program, error) {
	if err := refuseConstructor(normalize(s)); err != nil {
		return nil, fmt.Errorf("target %s: %w", number.Quote(s), err)
	}
	return ParseFormula(s, inputs)
}

// ParseFormula is like [ParseTarget], but brackets always hold an argument, so that elu(0.5) is a
// constant. It is for text whose meaning is settled, such as the target of a certificate.
func ParseFormula(s string, inputs int) (*Program, error) {
	text := strings.TrimSpace(normalize(s))
	p, err := parseTarget(text, inputs)
	if err == nil {
		return p, nil
	}
	if hasDecimalComma(text, func(text string) error { _, err := parseTarget(text, inputs); return err }) {
		err = errors.New(commaAdvice)
	}
	return nil, fmt.Errorf("target %s: %w", number.Quote(s), err)
}

func parseTarget(text string, inputs int) (*Program, error) {
	if inputs < 0 || inputs > MaxInputs {
		return nil, fmt.Errorf("it cannot have %d inputs: the limit is %d", inputs, MaxInputs)
	}
	b := newBuilder(inputs)
	outputs, err := b.target(text)
	if err != nil {
		return nil, err
	}
	return b.finish(outputs...)
}

func (b *builder) target(text string) ([]int, error) {
	head, parameters, _ := strings.Cut(text, ":")
	switch {
	case strings.TrimSpace(head) == "rot":
		return b.rot(parameters)
	case isActivation(head) && !strings.ContainsAny(parameters, "(;") && b.program.Inputs > 0:
		return b.activateInputs(text)
	}
	tree, err := parse(expressionsParser(), text)
	if err != nil {
		return nil, err
	}
	return b.sums(tree.List)
}

func (b *builder) activateInputs(name string) ([]int, error) {
	act, err := activation.Parse(name)
	if err != nil {
		return nil, err
	}
	outputs := make([]int, b.program.Inputs)
	for i := range outputs {
		outputs[i] = b.activate(act, b.variable(i))
	}
	return outputs, nil
}

func (b *builder) rot(turns string) ([]int, error) {
	k, err := parseTurns(turns)
	if err != nil {
		return nil, err
	}
	if b.program.Inputs != 2 {
		return nil, fmt.Errorf("rot:K maps the plane, so it needs 2 inputs, not %d", b.program.Inputs)
	}
	x, y := b.variable(0), b.variable(1)
	// These two are linear, which exact methods can use only if it shows.
	switch k {
	case 1:
		return []int{x, y}, nil
	case -1:
		return []int{x, b.unary(OpNeg, y)}, nil
	}
	return []int{b.add(Node{Op: OpRotX, A: x, B: y, N: k}), b.add(Node{Op: OpRotY, A: x, B: y, N: k})}, nil
}
