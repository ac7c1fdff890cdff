package spec

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/number"
)

// Limits on a source.
const (
	MaxTextBytes  = 1 << 20  // of a claims file
	MaxTableBytes = 16 << 20 // of a table's file
	MaxQuestions  = 1000     // claims and ranges together
	// MaxEntries is the most weights and computed numbers in the graph, with every call written out.
	MaxEntries = 40_000_000
	// MaxNodes is the most operations on vectors in the graph, likewise.
	MaxNodes = 1_000_000
)

// Language is the syntax of a [Source].
type Language string

// The languages.
const (
	File   Language = "claims" // Text is a claims file
	Flags  Language = "flags"  // Domain, Where, Claims and Ranges speak of the network [Net]
	VNNLIB Language = "vnnlib" // Text is a VNN-LIB property of the network [Net]
)

// Net is the key of the network that a command line names.
const Net = "NET"

// Source is what a user wrote, with everything to which it refers.
type Source struct {
	Language Language `json:"language"`
	// Name is that of the file, for messages.
	Name string `json:"-"`
	Text string `json:"text,omitempty"`
	// OnlyRanges leaves the claims of a file aside.
	OnlyRanges bool `json:"only_ranges,omitzero"`

	Domain string   `json:"domain,omitempty"`
	Where  []string `json:"where,omitempty"`
	Claims []string `json:"claims,omitempty"`
	Ranges []string `json:"ranges,omitempty"`

	// Budget, if set, makes the claims and the ranges.
	Budget *Budget `json:"budget,omitzero"`

	// Networks and Tables, which is CSV, go by their paths as the text has them.
	Networks map[string]graph.Function `json:"-"`
	Tables   map[string]string         `json:"tables,omitempty"`
}

// Files reads what a claims file names, given the path as it is written there.
type Files interface {
	Network(path string) (graph.Function, error)
	Table(path string) ([]byte, error)
}

// FromFile returns the source of a claims file.
func FromFile(name string, data []byte) (*Source, error) {
	text := decode(data)
	if !utf8.ValidString(text) {
		return nil, fmt.Errorf("%s: it is not UTF-8 text; save it as that", name)
	}
	return &Source{Language: File, Name: name, Text: text}, nil
}

func decode(data []byte) string {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // bad bytes become U+FFFD
	return string(text)
}

// Compile reads the source. The networks and tables that it lacks are taken from files, which may be
// nil, and are added to it. An error in a claims file gives the line and the column.
func (s *Source) Compile(ctx context.Context, files Files) (*Spec, error) {
	switch s.Language {
	case File:
		return compileFile(ctx, s, files, nil)
	case Flags:
		return compileFlags(ctx, s, nil)
	case VNNLIB:
		return compileProperty(ctx, s)
	}
	return nil, fmt.Errorf("the language %s is unknown", number.Quote(string(s.Language)))
}

// ReadsLike reports whether two sources have the same text, but for comments and white space.
func (s *Source) ReadsLike(other *Source) bool {
	alike := func(a, b string) bool { return oneLine(a) == oneLine(b) }
	sameText := s.Text == other.Text || s.Language == File &&
		slices.EqualFunc(statements(s.Text), statements(other.Text),
			func(a, b span) bool { return alike(a.text, b.text) })
	return s.Language == other.Language && sameText && s.OnlyRanges == other.OnlyRanges &&
		alike(s.Domain, other.Domain) &&
		slices.EqualFunc(s.Where, other.Where, alike) && slices.EqualFunc(s.Claims, other.Claims, alike) &&
		slices.EqualFunc(s.Ranges, other.Ranges, alike) && s.Budget.equal(other.Budget)
}

var errNotHeld = errors.New("its contents are missing")

func (s *Source) network(path string, files Files) (net graph.Function, err error) {
	if net = s.Networks[path]; net != nil {
		return net, nil
	}
	if files == nil {
		return nil, errNotHeld
	}
	if net, err = files.Network(path); err != nil {
		return nil, err
	}
	if s.Networks == nil {
		s.Networks = map[string]graph.Function{}
	}
	s.Networks[path] = net
	return net, nil
}

func (s *Source) table(path string, files Files) (string, error) {
	if text, held := s.Tables[path]; held {
		return text, nil
	}
	if files == nil {
		return "", errNotHeld
	}
	data, err := files.Table(path)
	if err != nil {
		return "", err
	}
	if s.Tables == nil {
		s.Tables = map[string]string{}
	}
	// Only titles and headers can be in another encoding, and they are not read.
	s.Tables[path] = string([]rune(decode(data)))
	return s.Tables[path], nil
}
