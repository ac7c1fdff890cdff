package vnnlib

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/minwidth/minwidth/number"
)

// Tensor is a declared variable, whose elements are in row-major order.
type Tensor struct {
	Name, Type string
	Shape      []int
	// first is the number of its first element.
	first int
}

func (t Tensor) size() int {
	size := 1
	for _, length := range t.Shape {
		size *= length
	}
	return size
}

// IsReal reports whether the type is that of the real numbers, and not one of floating point.
func (t Tensor) IsReal() bool { return strings.EqualFold(t.Type, "real") }

var (
	version2   = regexp.MustCompile(`^<2\.[0-9]+>$`)
	tensorName = regexp.MustCompile(`^[A-Za-z]\w*$`)
	types      = []string{"real", "float16", "bfloat16", "float32", "float64"}
)

func (r *reader) version() {
	t := r.next()
	if r.isVersion2 = version2.MatchString(t.text); !r.isVersion2 {
		r.unexpected(t, "a version from <2.0> to below <3.0>")
	}
}

func (r *reader) declare(name token, t Tensor) {
	if _, taken := r.declared[name.text]; taken {
		r.fail(name, "%s is declared twice", number.Quote(name.text))
	}
	r.declared[name.text] = t
}

// natural reads digits as [strconv.Itoa] writes them, so that no two names mean one number.
func natural(text string) (int, bool) {
	n, err := strconv.Atoi(text)
	return n, err == nil && n >= 0 && strconv.Itoa(n) == text
}

// scalar reads the rest of a declaration of version 1.
func (r *reader) scalar(isFunction bool) {
	name := r.next()
	letter, digits, _ := strings.Cut(name.text, "_")
	index, ok := natural(digits)
	first, count, role := 0, r.Inputs, "input"
	if letter == "Y" {
		first, count, role = r.Inputs, r.Outputs, "output"
	}
	if !ok || letter != "X" && letter != "Y" {
		r.unexpected(name, "an input X_0, X_1, ... or an output Y_0, Y_1, ...")
	} else if index >= count {
		r.fail(name, "there is no %s: the network's last %s is %s_%d", name.text, role, letter, count-1)
	}
	if isFunction {
		r.expect("(")
		r.expect(")")
	}
	if t := r.next(); !strings.EqualFold(t.text, "real") {
		r.unexpected(t, "the type Real")
	}
	r.declare(name, Tensor{first: first + index})
}

// network reads the rest of a declaration of version 2.
func (r *reader) network(head token) {
	if len(r.Tensors) > 0 {
		r.fail(head, "only one network can be declared; to compare two, write a claims file")
	}
	r.name()
	inputs, outputs := 0, 0
	for r.more() {
		switch kind := r.enter("a declaration in brackets"); {
		case kind.text == "declare-input" && outputs == 0:
			inputs += r.tensor(inputs, r.Inputs, "inputs")
		case kind.text == "declare-output":
			outputs += r.tensor(r.Inputs+outputs, r.Inputs+r.Outputs, "outputs")
		case kind.text == "declare-hidden":
			r.fail(kind, "a hidden node cannot be named; export it as an output of the network")
		default:
			r.unexpected(kind, "declare-input, and then declare-output")
		}
		r.leave()
	}
	if outputs == 0 {
		r.unexpected(r.ahead, "declare-output")
	}
}

func (r *reader) name() token {
	name := r.next()
	if !tensorName.MatchString(name.text) {
		r.unexpected(name, "a name")
	}
	return name
}

// tensor declares one whose elements are numbered from first and below end, and returns its size.
func (r *reader) tensor(first, end int, role string) int {
	name, kind := r.name(), r.next()
	if !slices.Contains(types, strings.ToLower(kind.text)) {
		r.unexpected(kind, "real or a floating-point type")
	}
	t, room := Tensor{name.text, kind.text, r.indices(), first}, end-first
	for _, length := range t.Shape {
		if length == 0 {
			r.fail(name, "%s has no elements", number.Quote(name.text))
			return 0
		}
		room /= length
	}
	if room <= 0 {
		r.fail(name, "with %s, the property has more %s than the network", number.Quote(name.text), role)
		return 0
	}
	if r.ahead.text == "initialized" {
		r.fail(r.ahead, "an input cannot take its value from the network; assert that value instead")
	}
	r.declare(name, t)
	r.Tensors = append(r.Tensors, t)
	return t.size()
}

// indices reads a list in square brackets.
func (r *reader) indices() (list []int) {
	for r.expect("["); r.err == nil && !r.accept("]"); {
		if len(list) > 0 {
			r.expect(",")
		}
		t := r.next()
		n, ok := natural(t.text)
		if !ok {
			r.unexpected(t, "a whole number")
		}
		list = append(list, n)
	}
	return list
}

// element reads the indices after a name, if it takes any, and returns the number of the variable.
func (r *reader) element(name token) int {
	t, ok := r.declared[name.text]
	if !ok {
		r.fail(name, "%s is neither a number nor a declared variable", number.Quote(name.text))
	}
	var indices []int
	if r.ahead.text == "[" {
		indices = r.indices()
	}
	if !slices.EqualFunc(indices, t.Shape, func(index, length int) bool { return index < length }) {
		r.fail(name, "%s has the shape %s, and no element %s", number.Quote(name.text), list(t.Shape), list(indices))
		return 0
	}
	place := 0
	for axis, index := range indices {
		place = place*t.Shape[axis] + index
	}
	return t.first + place
}
