package expr

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/internal/spelling"
	"github.com/minwidth/minwidth/number"
)

// name compiles a name that has no arguments.
func (b *builder) name(name string) (int, error) {
	index, isVariable := variableIndex(name)
	switch {
	case name == "pi":
		return b.add(Node{Op: OpPi}), nil
	case name == "e":
		return b.add(Node{Op: OpE}), nil
	case isVariable && 0 <= index && index < b.program.Inputs:
		return b.variable(index), nil
	case isVariable:
		return 0, fmt.Errorf("there is no variable %s: %s", shorten(name), listVariables(b.program.Inputs))
	case severalArguments[name] != nil || isFunction(name):
		return 0, fmt.Errorf("%[1]s needs an argument in brackets, as in %[1]s(x)", shorten(name))
	}
	return 0, unknownName(name, b.program.Inputs)
}

// variableIndex reads x, y, z, x1, x2, ... and x_1, x_2, ...
func variableIndex(name string) (int, bool) {
	if index := slices.Index([]string{"x", "y", "z"}, name); index >= 0 {
		return index, true
	}
	digits, ok := strings.CutPrefix(name, "x")
	position, err := strconv.Atoi(strings.TrimPrefix(digits, "_"))
	return position - 1, ok && err == nil
}

// VariableName returns the name of an input, counted from 0, in a problem with that many inputs.
func VariableName(index, inputs int) string {
	if inputs <= 3 {
		return "xyz"[index : index+1]
	}
	return "x" + strconv.Itoa(index+1)
}

func listVariables(inputs int) string {
	switch inputs {
	case 0:
		return "a constant is needed here"
	case 1:
		return "the only input is x"
	case 2:
		return "the 2 inputs are x and y, or x1 and x2"
	}
	return fmt.Sprintf("the %[1]d inputs are x1 to x%[1]d", inputs)
}

// functionNames lists the functions other than the activations.
func functionNames() []string {
	return slices.Sorted(slices.Values(slices.AppendSeq(activation.ElementaryNames(), maps.Keys(severalArguments))))
}

// isFunction reports whether name is a function of one variable, with or without its parameters.
func isFunction(name string) bool {
	head, _, _ := strings.Cut(name, ":")
	return activation.IsName(head)
}

func isActivation(name string) bool {
	head, _, _ := strings.Cut(name, ":")
	_, err := activation.ParseFamily(head)
	return err == nil
}

func unknownName(name string, inputs int) error {
	head, _, hasParameter := strings.Cut(name, ":")
	head = shorten(strings.TrimSpace(head))
	candidates := slices.Concat(functionNames(), activation.Names(), []string{"pi", "rot"})
	intended, isSlip := spelling.Intended(head, candidates)
	functions := "the functions are " + strings.Join(functionNames(), " ") + " and the activations"
	switch {
	case number.Infinity(head) != 0:
		return errors.New("it must be finite: inf can only be an end of an interval or of a clip")
	case head == "nan":
		return errors.New("NaN is not a number: give a finite value")
	case head == "rot":
		return errors.New("rot:K is a whole target, as in rot:2, and cannot be part of an expression")
	case hasParameter && (isFunction(head) || slices.Contains(candidates, head)):
		return fmt.Errorf("%s takes no parameter: remove the colon and what follows it", head)
	case len(head) > 1 && inputs > 0 && strings.Trim(head, "xyz") == "":
		return fmt.Errorf("unknown name %q: write a product with *, as in x*y", head)
	case spelling.IsFunction(head):
		return fmt.Errorf("the function %s is not supported: %s", head, functions)
	case isSlip:
		return fmt.Errorf("unknown name %q: did you mean %s?", head, intended)
	}
	return fmt.Errorf("unknown name %q: %s; %s", head, listVariables(inputs), functions)
}
