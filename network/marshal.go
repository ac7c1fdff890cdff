package network

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/number"
)

const (
	formatName   = "minwidth-network"
	chainVersion = 1
	graphVersion = 2
	scalingKey   = "_scaling" // a remark to other programs, as it leaves the function alone
)

// MarshalJSON writes n exactly, one layer to a line.
func (n *Network) MarshalJSON() ([]byte, error) {
	if err := n.Validate(); err != nil {
		return nil, err
	}
	entries := 0
	for i := range n.Layers {
		if entries += len(n.Layers[i].Weights); entries > MaxWeights {
			return nil, errTooManyZeros
		}
	}
	out := fmt.Appendf(nil, `{"format": %q, "version": %d, "layers": [`, formatName, chainVersion)
	for i := range n.Layers {
		if i > 0 {
			out = append(out, ',')
		}
		out = n.Layers[i].appendJSON(append(out, "\n  "...))
	}
	return readable(append(out, "\n]}\n"...))
}

// readable returns a text, if it is within the reader's limits.
func readable(out []byte) ([]byte, error) {
	if len(out) > MaxFileBytes {
		return nil, errTooLarge
	}
	if err := checkLongNumbers(out); err != nil {
		return nil, fmt.Errorf("the network could not be read back: %w", err)
	}
	return out, nil
}

// checkLongNumbers reads the text back if a string in it may be past the reader's
// limits. Arithmetic can make a number longer than any that may be typed.
func checkLongNumbers(text []byte) error {
	for part := range bytes.SplitSeq(text, []byte(`"`)) {
		if len(part) > number.MaxDigits {
			_, err := Parse(text)
			return err
		}
	}
	return nil
}

func (l *Layer) appendJSON(out []byte) []byte {
	out = appendList(append(out, `{"weights": `...), l.rows(), func(out []byte, row []expr.Const) []byte {
		return appendList(out, row, appendConst)
	})
	out = appendList(append(out, `, "bias": `...), l.Bias, appendConst)
	out = appendActivations(appendKey(out, "activation"), l.Activations)
	if l.Scaling {
		out = append(out, `, "`+scalingKey+`": true`...)
	}
	return append(out, '}')
}

func (l *Layer) rows() [][]expr.Const {
	rows := make([][]expr.Const, l.Outputs)
	for i := range rows {
		rows[i] = l.Row(i)
	}
	return rows
}

func appendList[T any](out []byte, items []T, appendItem func([]byte, T) []byte) []byte {
	out = append(out, '[')
	for i, item := range items {
		if len(out) > MaxFileBytes {
			break // the text will be refused, so stop it growing
		}
		if i > 0 {
			out = append(out, ", "...)
		}
		out = appendItem(out, item)
	}
	return append(out, ']')
}

// appendConst quotes every number, because other programs would round a bare
// JSON number to a float when they copy the file.
func appendConst(out []byte, c expr.Const) []byte { return appendString(out, c.String()) }

// appendActivations writes one for all neurons as its name, and several as a list.
func appendActivations(out []byte, list []activation.Activation) []byte {
	if len(list) == 1 {
		return appendActivation(out, list[0])
	}
	return appendList(out, list, appendActivation)
}

func appendActivation(out []byte, a activation.Activation) []byte {
	return appendString(out, a.String())
}

func appendString(out []byte, s string) []byte {
	out, _ = jsontext.AppendQuote(out, s) // fails only for invalid UTF-8
	return out
}

// Marshal returns the JSON text of any network: version 1 for a chain of layers whose zeros fit in
// it, and otherwise version 2.
func Marshal(f graph.Function) ([]byte, error) {
	if err := f.Validate(); err != nil {
		return nil, err
	}
	if net, err := Chain(f); err == nil {
		if text, err := net.MarshalJSON(); !errors.Is(err, errTooManyZeros) {
			return text, err
		}
	}
	return marshalGraph(f.Graph())
}
