package expr

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/minwidth/minwidth/activation"
)

// call compiles a name with its arguments, of which there is at least one.
func (b *builder) call(name string, arguments []*sum) (int, error) {
	if compile := severalArguments[name]; compile != nil {
		operands, err := b.sums(arguments)
		if err != nil {
			return 0, err
		}
		return compile(b, operands)
	}
	if isFunction(name) {
		return b.callActivation(name, arguments)
	}
	for _, op := range []Op{OpRotX, OpRotY} {
		if turns, ok := strings.CutPrefix(name, op.String()+":"); ok {
			return b.callRot(op, turns, arguments)
		}
	}
	if _, err := b.name(name); err != nil {
		return 0, err
	}
	return 0, fmt.Errorf("%[1]s is not a function and takes no index: write %[1]s*(...) for a product; %s",
		shorten(name), listVariables(b.program.Inputs))
}

// severalArguments holds the functions of more than one variable.
var severalArguments = map[string]func(b *builder, operands []int) (int, error){
	"min":     func(b *builder, operands []int) (int, error) { return b.fold("min", OpMin, operands) },
	"max":     func(b *builder, operands []int) (int, error) { return b.fold("max", OpMax, operands) },
	"hypot":   (*builder).hypot,
	"pow":     (*builder).pow,
	"atan2":   (*builder).atan2,
	"arctan2": (*builder).atan2,
}

// fold joins the operands of the named function by an operation, from the left.
func (b *builder) fold(name string, op Op, operands []int) (int, error) {
	if len(operands) == 1 {
		return 0, fmt.Errorf("%s takes two or more arguments, as in %[1]s(x,0)", name)
	}
	result := operands[0]
	for _, next := range operands[1:] {
		result = b.binary(op, result, next)
	}
	return result, nil
}

func (b *builder) hypot(operands []int) (int, error) {
	for i, x := range operands {
		operands[i] = b.binary(OpMul, x, x)
	}
	sum, err := b.fold("hypot", OpAdd, operands)
	if err != nil {
		return 0, err
	}
	return b.activate(activation.Of(activation.Sqrt), sum), nil
}

func (b *builder) pow(operands []int) (int, error) {
	if len(operands) != 2 {
		return 0, fmt.Errorf("pow takes two arguments, as in pow(x,3), not %d", len(operands))
	}
	return b.power(operands[0], operands[1])
}

func (b *builder) atan2(operands []int) (int, error) {
	if len(operands) != 2 {
		return 0, fmt.Errorf("atan2 takes two arguments, as in atan2(y,x), not %d", len(operands))
	}
	return b.binary(OpAtan2, operands[0], operands[1]), nil
}

// callActivation reads both name:p,q(x) and name(x,p,q).
func (b *builder) callActivation(name string, arguments []*sum) (int, error) {
	if len(arguments) > 1 && strings.Contains(name, ":") {
		return 0, fmt.Errorf("%s has its parameters already, so it takes one argument", shorten(name))
	}
	if act, err := activation.ParseFunction(name); err == nil && act.Params() == nil && len(arguments) > 1 {
		return 0, fmt.Errorf("%v takes one argument, not %d", act, len(arguments))
	}
	var parameters []string
	for _, argument := range arguments[1:] {
		text, err := b.parameter(argument)
		if err != nil {
			return 0, fmt.Errorf("parameter of %s: %w", name, err)
		}
		parameters = append(parameters, text)
	}
	if parameters != nil {
		name += ":" + strings.Join(parameters, ",")
	}
	act, err := activation.ParseFunction(name)
	if err != nil {
		return 0, err
	}
	x, err := b.sum(arguments[0])
	if err != nil {
		return 0, err
	}
	return b.activate(act, x), nil
}

func (b *builder) parameter(tree *sum) (string, error) {
	switch tree.infinity() {
	case 1:
		return "inf", nil
	case -1:
		return "-inf", nil
	}
	node, err := b.sum(tree)
	if err != nil {
		return "", err
	}
	if b.rational(node) == nil && b.scope != nil {
		return "", errors.New("it must be a rational number, such as 0.1 or 1/3")
	} else if b.rational(node) == nil {
		return "", fmt.Errorf("%s must be a rational number, such as 0.1 or 1/3", b.program.Quote(node))
	}
	return b.rational(node).RatString(), nil
}

func (b *builder) callRot(op Op, turns string, arguments []*sum) (int, error) {
	k, err := parseTurns(turns)
	if err != nil {
		return 0, err
	}
	operands, err := b.sums(arguments)
	if err != nil {
		return 0, err
	}
	if len(operands) != 2 {
		return 0, fmt.Errorf("%v takes two arguments, not %d", op, len(operands))
	}
	return b.add(Node{Op: op, A: operands[0], B: operands[1], N: k}), nil
}

func parseTurns(s string) (int64, error) {
	k, err := strconv.ParseInt(strings.TrimSpace(s), 10, 64)
	if err != nil {
		return 0, fmt.Errorf("rot:K needs a whole number K of at most 18 digits, as in rot:2")
	}
	return k, nil
}
