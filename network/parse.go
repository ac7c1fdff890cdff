package network

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math/big"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/number"
)

// ParseJSON is [Parse] for a network that must be a chain of layers.
func ParseJSON(data []byte) (*Network, error) {
	f, err := Parse(data)
	if err != nil {
		return nil, err
	}
	return Chain(f)
}

// Parse reads any network in the format of the package comment. Version 1 gives a [Network], and
// version 2 what [Simplest] makes of its graph. Errors count layers, rows and columns from 1.
func Parse(data []byte) (graph.Function, error) {
	if len(data) > MaxFileBytes {
		return nil, errTooLarge
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, fmt.Errorf("%w; save the file as UTF-8", err)
	}
	if len(bytes.TrimSpace(text)) == 0 {
		return nil, errors.New("the file is empty; expected a network in JSON")
	}
	p := parser{scanner: newScanner(text), known: map[string]activation.Activation{}, parseFunction: activation.Parse}
	f, err := p.anyVersion()
	// In a file of another format or version, that is the cause worth naming.
	if errors.Is(err, errUnknownKey) {
		err = cmp.Or(checkHeader(text), err)
	}
	if err != nil {
		return nil, err
	}
	return f, nil
}

type parser struct {
	*scanner
	layers  []Layer
	weights int                              // read so far, in all layers
	known   map[string]activation.Activation // so that layers share parameters

	parseFunction func(string) (activation.Activation, error)
}

func (p *parser) anyVersion() (graph.Function, error) {
	if versionOf(p.text) == graphVersion {
		g, err := p.graphDocument()
		if err != nil {
			return nil, err
		}
		return Simplest(g), nil
	}
	if err := checkSize(p.text); err != nil {
		return nil, err
	}
	if err := p.document(); err != nil {
		return nil, err
	}
	return New(p.layers)
}

// versionOf reads no further than the version, and returns 0 if it finds none that is known.
func versionOf(text []byte) (version int) {
	s := newScanner(text)
	s.skipUnknown = true
	_ = s.object([]string{"version"}, nil, func(string) error {
		text, _ := s.scalar("")
		version = knownVersion(text)
		return io.EOF
	})
	return version
}

func knownVersion(text string) int {
	for _, known := range []int{chainVersion, graphVersion} {
		if version, err := number.ParseRat(text); err == nil && version.Cmp(big.NewRat(int64(known), 1)) == 0 {
			return known
		}
	}
	return 0
}

func (p *parser) document() error {
	err := p.object([]string{"format", "version", "layers"}, nil, func(key string) error {
		if key != "layers" {
			return p.header(key)
		}
		return p.list(`a list of layers for "layers"`, func(i int) error {
			if i > MaxDepth {
				return errTooDeep
			}
			layer, err := p.layer()
			p.layers = append(p.layers, layer)
			return within("layer", i, err)
		})
	})
	if err != nil {
		return err
	}
	return p.end()
}

// header reads and checks the value of "format" or "version".
func (s *scanner) header(key string) error {
	text, err := s.scalar("a string or number for the " + key)
	if err != nil {
		return err
	}
	if key == "format" {
		if !strings.EqualFold(strings.TrimSpace(text), formatName) {
			return fmt.Errorf("the format is %s; a network has the format %q", number.Quote(text), formatName)
		}
		return nil
	}
	if knownVersion(text) == 0 {
		const format = "the format's version is %s, and this program reads versions %d and %d; a later one needs a newer program"
		return fmt.Errorf(format, number.Quote(text), chainVersion, graphVersion)
	}
	return nil
}

// checkHeader checks "format" and "version" alone, wherever they stand.
func checkHeader(text []byte) error {
	s := newScanner(text)
	s.skipUnknown = true
	return s.object([]string{"format", "version"}, nil, s.header)
}

func (p *parser) layer() (Layer, error) {
	var l Layer
	var perNeuron bool
	err := p.object([]string{"weights", "bias", "activation"}, []string{scalingKey}, func(key string) (err error) {
		switch key {
		case scalingKey:
			l.Scaling, err = p.flag()
			return err
		case "weights":
			return p.matrix(&l)
		case "bias":
			l.Bias = make([]expr.Const, 0, l.Outputs)
			return p.list(`a list of numbers for "bias"`, func(i int) error {
				return within("bias", i, p.appendNumber(&l.Bias))
			})
		}
		l.Activations, perNeuron, err = p.activations()
		return err
	})
	if err == nil && perNeuron && len(l.Activations) != l.Outputs {
		err = l.activationCountError()
	}
	if err == nil {
		// Checked now, so that the limit on weights binds the biases and activations too.
		err = l.validate(l.Inputs)
	}
	if err == nil && l.Scaling {
		_, l.Scaling = l.Diagonal()
	}
	return l, err
}

func (p *parser) matrix(l *Layer) error {
	l.Weights = slices.Grow(l.Weights, min(p.itemsAhead(), MaxWeights-p.weights))
	return p.list(`a list of rows for "weights"`, func(row int) error {
		start := len(l.Weights)
		err := p.list("a row in brackets, as in [[1, 2], [3, 4]]", func(column int) error {
			if p.weights++; p.weights > MaxWeights {
				return errTooManyWeights
			}
			return within("column", column, p.appendNumber(&l.Weights))
		})
		length := len(l.Weights) - start
		if err == nil && row > 0 && length != l.Inputs {
			err = fmt.Errorf("it has length %d, but row 1 has length %d; give every row one weight per input", length, l.Inputs)
		}
		l.Inputs, l.Outputs = length, row+1
		return within("row", row, err)
	})
}

func (p *parser) appendNumber(numbers *[]expr.Const) error {
	if len(*numbers) == MaxWeights {
		return errTooManyWeights
	}
	text, err := p.scalar("a number")
	if err != nil {
		return err
	}
	c, err := expr.ParseConst(text)
	*numbers = append(*numbers, c)
	return err
}

// activations reads one name, or a list with one per neuron.
func (p *parser) activations() (list []activation.Activation, perNeuron bool, err error) {
	if perNeuron = p.atList(); perNeuron {
		err = p.list("a list", func(i int) error { return within("neuron", i, p.appendActivation(&list)) })
	} else {
		err = p.appendActivation(&list)
	}
	return list, perNeuron, err
}

func (p *parser) appendActivation(list *[]activation.Activation) error {
	if len(*list) == MaxWeights {
		return errTooManyWeights
	}
	text, err := p.scalar(`an activation such as "relu" or "identity"`)
	if err != nil {
		return err
	}
	a, ok := p.known[text]
	if !ok {
		if a, err = p.parseFunction(text); err != nil {
			return err
		}
		p.known[text] = a
	}
	*list = append(*list, a)
	return nil
}

// placedError is an error with its place, such as "layer 2, row 3".
type placedError struct {
	place string
	cause error
}

func (e *placedError) Error() string { return e.place + ": " + e.cause.Error() }
func (e *placedError) Unwrap() error { return e.cause }

// within places err, unless it is nil, inside the part of that index.
func within(part string, index int, err error) error {
	if err == nil {
		return nil
	}
	place := fmt.Sprintf("%s %d", part, index+1)
	if inner, ok := errors.AsType[*placedError](err); ok {
		return &placedError{place + ", " + inner.place, inner.cause}
	}
	return &placedError{place, err}
}
