package vnnlib

import (
	"context"
	"errors"
	"fmt"

	"github.com/minwidth/minwidth/graph"
)

// Property is a file that has been read.
type Property struct {
	// Inputs and Outputs count those of the network.
	Inputs, Outputs int
	// Tensors are those of version 2, inputs first. Version 1 has none.
	Tensors []Tensor
	// Products are the further variables. The factors of each speak only of earlier ones.
	Products []Product
	// Unsafe is the conjunction of the assertions.
	Unsafe *Formula
}

// reader is the state of [Read].
type reader struct {
	scanner
	*Property
	// declared has the variables by name. One of version 1 is a scalar.
	declared map[string]Tensor
	// isVersion2 is set by the first command, and isAsked by check-sat.
	isVersion2, isAsked bool
	assertions          []*Formula
	arithmetic          int64
}

// Read reads a property of a network with that many inputs and outputs. Any fault that has a place in
// the text is an [*Error].
func Read(ctx context.Context, text string, inputs, outputs int) (*Property, error) {
	if len(text) > MaxBytes {
		return nil, ErrTooLarge
	}
	r := &reader{scanner: newScanner(text), Property: &Property{Inputs: inputs, Outputs: outputs}}
	r.declared = map[string]Tensor{}
	for first := true; r.ahead.text != "" && ctx.Err() == nil; first = false {
		r.command(first)
	}
	if err := errors.Join(ctx.Err(), r.err); err != nil {
		return nil, err
	}
	if err := r.checkSizes(); err != nil {
		return nil, err
	}
	r.Unsafe = join(graph.All, r.assertions...)
	return r.Property, nil
}

// ErrTooLarge reports a text that is longer than [MaxBytes].
var ErrTooLarge = fmt.Errorf("the property is larger than the limit of %d MiB", MaxBytes>>20)

func (r *reader) command(first bool) {
	head := r.enter("a command in brackets, such as (assert ...)")
	defer r.leave()
	switch name := head.text; {
	case name == "vnnlib-version" && first:
		r.version()
	case name == "check-sat" || name == "get-model" || name == "exit":
		r.isAsked = true
	case r.isAsked:
		r.fail(head, "the question has been asked by now; a file may ask only one")
	case name == "assert":
		r.assertions = append(r.assertions, r.formula(false))
	case name == "set-logic":
		r.next()
	case name == "declare-network" && r.isVersion2:
		r.network(head)
	case name == "declare-network":
		r.fail(head, "a file that declares a network must begin with (vnnlib-version <2.0>)")
	case r.isVersion2:
		r.unexpected(head, "declare-network or assert")
	case name == "declare-const" || name == "declare-fun":
		r.scalar(name == "declare-fun")
	default:
		r.unexpected(head, "declare-const, declare-fun or assert")
	}
}

func (r *reader) checkSizes() error {
	var inputs, outputs int
	for _, t := range r.declared {
		if t.first < r.Inputs {
			inputs += t.size()
		} else {
			outputs += t.size()
		}
	}
	if inputs != r.Inputs || outputs != r.Outputs {
		const format = "the property's inputs and outputs number %d and %d, but the network's number %d and %d"
		return fmt.Errorf(format, inputs, outputs, r.Inputs, r.Outputs)
	}
	return nil
}
