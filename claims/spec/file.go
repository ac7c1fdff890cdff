package spec

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/internal/spelling"
	"github.com/minwidth/minwidth/number"
)

// fileReader compiles the statements of a claims file.
type fileReader struct {
	*compiler
	source *Source
	files  Files
	name   string
	lines  lines
}

var keywords = []string{"input", "network", "table", "where", "claim", "range", "target"}

func compileFile(ctx context.Context, source *Source, files Files, rounded *rounding) (*Spec, error) {
	name := cmp.Or(source.Name, "claims")
	if len(source.Text) > MaxTextBytes {
		return nil, fmt.Errorf("%s: it is larger than the limit of %d MiB", name, MaxTextBytes>>20)
	}
	list := statements(source.Text)
	r := fileReader{newCompiler(ctx, countInputs(list), rounded), source, files, name, linesOf(source.Text)}
	if source.Budget != nil {
		r.rounding = nil // the target is in real arithmetic
	}
	for _, statement := range list {
		if err := cmp.Or(ctx.Err(), r.statement(statement)); err != nil {
			offset := statement.offset
			if at, ok := errors.AsType[*expr.PlacedError](err); ok {
				offset = at.Offset
			}
			return nil, fmt.Errorf("%s: %w", r.place(offset), err)
		}
	}
	if len(r.spec.Inputs) == 0 {
		return nil, fmt.Errorf("%s: it has no input; declare one with a line such as: input x in [0, 1]", name)
	}
	if source.Budget != nil {
		if err := r.fileBudget(rounded); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	spec, err := r.finish()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return spec, nil
}

// at moves the place of an error from a span to the file.
func at(s span, err error) error {
	if err == nil {
		return nil
	}
	if inner, ok := errors.AsType[*expr.PlacedError](err); ok {
		s.offset += inner.Offset
	}
	return &expr.PlacedError{Offset: s.offset, Err: err}
}

// classify returns a statement's keyword and what follows it. A definition has the keyword "=",
// and so may name something "range".
func classify(statement span) (keyword string, rest span) {
	if names, rest := statement.names(); names != nil && strings.HasPrefix(rest.text, "=") {
		return "=", statement
	}
	word, rest := statement.word()
	return strings.ToLower(word.text), rest
}

func countInputs(list []span) (count int) {
	for _, statement := range list {
		if keyword, rest := classify(statement); keyword == "input" {
			names, _ := rest.names()
			count += len(names)
		}
	}
	return count
}

func (r fileReader) statement(statement span) error {
	keyword, rest := classify(statement)
	hasBudget := r.source.Budget != nil
	if hasBudget && (keyword == "claim" || keyword == "range") {
		return nil
	}
	if slices.Contains([]string{"=", "network", "table", "where"}, keyword) || hasBudget && keyword == "target" {
		r.spec.Premises = append(r.spec.Premises, oneLine(statement.text))
	}
	r.beginAt(rest)
	switch keyword {
	case "=":
		return r.definition(rest)
	case "input":
		return r.input(rest)
	case "network":
		return r.declaration(rest, `network net = "net.onnx"`, r.network)
	case "table":
		return r.declaration(rest, `table density = "density.csv"`, r.table)
	case "where":
		return at(rest, r.where(rest.text))
	case "claim":
		return at(rest, r.claim(rest.text, !r.source.OnlyRanges))
	case "range":
		return at(rest, r.rangeOf(rest.text))
	case "target":
		return at(rest, r.target(rest.text))
	}
	if intended, isSlip := spelling.Intended(keyword, keywords); isSlip {
		return fmt.Errorf("unknown statement %s: did you mean %s?", number.Quote(keyword), intended)
	}
	const form = "a line is a definition, such as q = x^2, or starts with one of: %s; only an open bracket continues it"
	return fmt.Errorf(form, strings.Join(keywords, ", "))
}

func (r fileReader) beginAt(s span) {
	r.begin(func(offset int) string { return r.place(s.offset + offset) })
}

// place gives the file, the line and the column of a byte.
func (r fileReader) place(offset int) string {
	line, column := r.lines.position(offset)
	return fmt.Sprintf("%s:%d:%d", r.name, line, column)
}

func (r fileReader) definition(statement span) error {
	names, rest := statement.names()
	rest, _ = rest.skip("=")
	r.beginAt(rest)
	nodes, err := r.scope.Expressions(rest.text)
	if err != nil {
		return at(rest, err)
	}
	if len(nodes) != len(names) {
		return fmt.Errorf("the left has %s and the right %s", counted(len(names), "name"), counted(len(nodes), "value"))
	}
	for i, name := range names {
		if err := r.scope.Define(name.text, nodes[i]); err != nil {
			return at(name, err)
		}
	}
	return nil
}

func (r fileReader) input(rest span) error {
	names, rest := rest.names()
	word, ends := rest.word()
	if names == nil || !strings.EqualFold(word.text, "in") {
		return at(rest, errors.New("write an input like this: input x in [0, 1]"))
	}
	side, err := r.scope.Side(ends.text)
	if err == nil && r.inputs > 1 && (side.Lo == nil || side.Hi == nil) {
		err = errors.New("only a problem with one input may be unbounded: give every input finite ends")
	}
	if err != nil {
		return at(ends, err)
	}
	for _, name := range names {
		if err := r.scope.Define(name.text, r.addInput(name.text, side)); err != nil {
			return at(name, err)
		}
	}
	return nil
}

// declaration reads NAME = "PATH".
func (r fileReader) declaration(rest span, example string, open func(name, path string) (expr.Callable, error)) error {
	name, rest := rest.word()
	quoted, hasEquals := rest.skip("=")
	path, isQuoted := unquote(quoted.text)
	if name.text == "" || !hasEquals || !isQuoted {
		return at(quoted, errors.New("write it like this, with the path in quotes: "+example))
	}
	call, err := open(name.text, path)
	if err != nil {
		return at(quoted, err)
	}
	return at(name, r.scope.DefineFunction(name.text, call))
}

// unquote knows no escapes, so a backslash in a path stays one.
func unquote(text string) (path string, ok bool) {
	characters, quotes := []rune(text), []rune(`"'“”‘’`)
	last := len(characters) - 1
	if last < 2 || !slices.Contains(quotes, characters[0]) || !slices.Contains(quotes, characters[last]) {
		return "", false
	}
	return string(characters[1:last]), true
}

func (r fileReader) network(name, path string) (expr.Callable, error) {
	if r.source.Budget != nil && path == Net {
		return nil, errors.New("that path is kept for the network that is compared: write ./" + Net)
	}
	net, err := r.source.network(path, r.files)
	if err != nil {
		return nil, err
	}
	return r.networkFunction(name, net), nil
}

func (r fileReader) table(name, path string) (expr.Callable, error) {
	text, err := r.source.table(path, r.files)
	if err != nil {
		return nil, err
	}
	table, err := parseTable(name, text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return r.tableFunction(table), nil
}

func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
