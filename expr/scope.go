package expr

import (
	"errors"
	"fmt"
	"maps"
	"math/big"
	"slices"
	"sort"
	"strings"

	"github.com/minwidth/minwidth/internal/spelling"
)

// Scope compiles a series of texts into one list of nodes, with names that its caller declares.
// Those are case-sensitive, and hide the built-in ones. Its only variables are the ones that
// [Scope.Variable] makes, which stand for whatever the caller computes: inputs, or the results of calls.
//
// The errors of the methods that read text are of the type [*PlacedError].
type Scope struct {
	// IgnoreCase reads every name in lower case.
	IgnoreCase bool

	builder  *builder
	declared map[string]meaning
	// added has the built-in functions of the caller, and used the built-in names that were met.
	added map[string]Callable
	used  map[string]bool
	// offsets has the place, in its text, of each operation that may be undefined.
	offsets map[int]int
	// constants has the values, at prec bits, of the nodes without variables.
	constants []Value
	prec      uint
}

// Callable compiles a call, from the nodes of its arguments to those of its results.
type Callable func(arguments []int) (results []int, err error)

// meaning is a node, unless call is set.
type meaning struct {
	node int
	call Callable
}

// PlacedError is an error at a byte of a text.
type PlacedError struct {
	Offset int
	Err    error
}

func (e *PlacedError) Error() string { return e.Err.Error() }
func (e *PlacedError) Unwrap() error { return e.Err }

// placed leaves alone an error that has its place already.
func placed(offset int, err error) error {
	if _, has := errors.AsType[*PlacedError](err); has || err == nil {
		return err
	}
	return &PlacedError{offset, err}
}

// NewScope returns a scope with these built-in functions beside the usual ones.
func NewScope(builtIn map[string]Callable) *Scope {
	s := &Scope{builder: newBuilder(0), declared: map[string]meaning{}, added: builtIn, used: map[string]bool{}}
	s.offsets, s.prec = map[int]int{}, 64
	s.builder.scope = s
	return s
}

// Node returns a node. The N of a variable counts those that were made before it.
func (s *Scope) Node(index int) Node { return s.builder.program.Nodes[index] }

// Len returns the number of nodes so far.
func (s *Scope) Len() int { return len(s.builder.program.Nodes) }

// Offset returns about the byte, in the text that made it, of an operation that may be undefined.
// Symbols that are not ASCII may have moved it a little.
func (s *Scope) Offset(node int) int { return s.offsets[node] }

// note does nothing without a scope.
func (s *Scope) note(node int, at *atom) {
	if s == nil || !s.Node(node).Partial() {
		return
	}
	if _, has := s.offsets[node]; !has {
		s.offsets[node] = at.Pos.Offset
	}
}

// Variable returns the node of a new variable.
func (s *Scope) Variable() int {
	s.builder.program.Inputs++
	return s.builder.variable(s.builder.program.Inputs - 1)
}

// Number returns the node of a rational, which must not be modified later.
func (s *Scope) Number(r *big.Rat) int { return s.builder.number(r) }

// Operate returns the node of an operation on two others.
func (s *Scope) Operate(op Op, a, b int) int { return s.builder.binary(op, a, b) }

// Define names a node.
func (s *Scope) Define(name string, node int) error { return s.declare(name, meaning{node: node}) }

// DefineFunction names a function.
func (s *Scope) DefineFunction(name string, call Callable) error {
	return s.declare(name, meaning{call: call})
}

func (s *Scope) declare(name string, m meaning) error {
	switch _, taken := s.declared[name]; {
	case taken:
		return fmt.Errorf("%s is declared twice: give one of them another name", shorten(name))
	case isConnective(name) || respell(name) != name || strings.EqualFold(name, "inf"):
		return fmt.Errorf("%s cannot be declared: choose another name", shorten(name))
	case s.used[name]:
		return fmt.Errorf("%s was used above in its built-in sense: declare it first, or choose another name", name)
	}
	s.declared[name] = m
	return nil
}

// Expressions reads expressions joined by ";". A call with several results gives them all, if it
// stands alone.
func (s *Scope) Expressions(text string) (nodes []int, err error) {
	err = s.read(text, func(text string) error {
		tree, err := parse(expressionsParser(), text)
		if err != nil {
			return err
		}
		for _, item := range tree.List {
			results, err := s.results(item)
			if err != nil {
				return err
			}
			nodes = append(nodes, results...)
		}
		return nil
	})
	return nodes, err
}

// Side reads an interval with constant ends.
func (s *Scope) Side(text string) (side Side, err error) {
	err = s.read(text, func(text string) error {
		tree, err := parse(regionParser(), text)
		if err != nil || len(tree.Blocks) > 1 || tree.Blocks[0].Power != "" {
			return errors.New("an interval is needed here, such as [0, 2.5]")
		}
		side, err = s.builder.side(tree.Blocks[0])
		return err
	})
	return side, err
}

// read respells a text for compile, and finds the place of an error in the text as it was given.
func (s *Scope) read(text string, compile func(respelled string) error) error {
	err := compile(respell(text))
	if err == nil {
		err = s.checkConstants()
	}
	if err == nil {
		return nil
	}
	at := &PlacedError{Err: err}
	if syntax, ok := errors.AsType[*syntaxError](err); ok {
		at.Offset = syntax.offset
	} else if inner, ok := errors.AsType[*PlacedError](err); ok {
		at.Offset = inner.Offset
	}
	characters := []rune(text)
	before := sort.Search(len(characters),
		func(i int) bool { return len(respell(string(characters[:i+1]))) > at.Offset })
	at.Offset = min(len(string(characters[:before])), len(text))
	return at
}

// checkConstants checks the nodes that are new, unless it takes more bits.
func (s *Scope) checkConstants() error {
	p, first := &s.builder.program, len(s.constants)
	s.constants = append(s.constants, make([]Value, len(p.Nodes)-first)...)
	err := p.checkConstants(s.constants, first, s.prec)
	for err != nil && s.prec < decisionBits {
		s.prec *= 8
		err = p.checkConstants(s.constants, 0, s.prec)
	}
	return err
}

// results compiles an expression, or a call that stands alone.
func (s *Scope) results(tree *sum) ([]int, error) {
	if a := tree.atom(); a != nil && a.Name != "" && len(a.Signs) == 0 {
		nodes, err := s.resolve(a)
		if err == nil {
			s.note(nodes[0], a)
		}
		return nodes, placed(a.Pos.Offset, err)
	}
	node, err := s.builder.sum(tree)
	return []int{node}, err
}

// single compiles a name or a call within an expression.
func (s *Scope) single(a *atom) (int, error) {
	nodes, err := s.resolve(a)
	if err == nil && len(nodes) != 1 {
		err = fmt.Errorf("%s has %d outputs: name them on a line such as a, b = %[1]s(...)", shorten(a.Name),
			len(nodes))
	}
	if err != nil {
		return 0, placed(a.Pos.Offset, err)
	}
	return nodes[0], nil
}

func (s *Scope) resolve(a *atom) ([]int, error) {
	name, lower := a.Name, strings.ToLower(a.Name)
	if s.IgnoreCase {
		name = lower
	}
	m, isDeclared := s.declared[name]
	if !isDeclared {
		s.used[name] = true
		if m.call = s.added[lower]; m.call == nil {
			node, err := s.builtIn(name, a.Arguments)
			return []int{node}, err
		}
	}
	switch {
	case m.call == nil && a.Arguments == nil:
		return []int{m.node}, nil
	case m.call == nil:
		return nil, fmt.Errorf("%[1]s is not a function: write %[1]s*(...) for a product", shorten(name))
	case a.Arguments == nil:
		return nil, fmt.Errorf("%[1]s needs its arguments in brackets, as in %[1]s(x)", shorten(name))
	}
	arguments, err := s.builder.sums(a.Arguments)
	if err != nil {
		return nil, err
	}
	return m.call(arguments)
}

func (s *Scope) builtIn(name string, arguments []*sum) (int, error) {
	lower := strings.ToLower(name)
	head, _, _ := strings.Cut(lower, ":")
	isRot := head == OpRotX.String() || head == OpRotY.String()
	isCallable := severalArguments[lower] != nil || isFunction(lower) || isRot
	// An E that is not declared is more likely a forgotten definition than Euler's number.
	isConstant := lower == "pi" || name == "e"
	switch {
	case isCallable && arguments != nil:
		return s.builder.call(lower, arguments)
	case isConstant && arguments != nil:
		return 0, fmt.Errorf("%[1]s is not a function: write %[1]s*(...) for a product", name)
	case isCallable || isConstant:
		return s.builder.name(lower)
	}
	return 0, s.unknown(name, arguments != nil)
}

func (s *Scope) unknown(name string, isCall bool) error {
	const listed = 12
	names, lower := slices.Sorted(maps.Keys(s.declared)), strings.ToLower(name)
	sameLetters := slices.IndexFunc(names, func(known string) bool { return strings.EqualFold(known, name) })
	intended, isSlip := spelling.Intended(name, names)
	switch {
	case sameLetters >= 0:
		return fmt.Errorf("unknown name %q: letter case counts, so did you mean %s?", shorten(name), names[sameLetters])
	case isConnective(name):
		return fmt.Errorf("%q joins comparisons, and an expression is needed here", name)
	case isSlip && len(name) > 2:
		return fmt.Errorf("unknown name %q: did you mean %s?", shorten(name), intended)
	case isCall && spelling.IsFunction(lower), lower == "inf", lower == "nan":
		return unknownName(lower, 0)
	case len(names) == 0:
		return fmt.Errorf("unknown name %q: declare it first", shorten(name))
	case len(names) > listed:
		names = append(names[:listed], "...")
	}
	return fmt.Errorf("unknown name %q: the names so far are %s", shorten(name), strings.Join(names, ", "))
}
