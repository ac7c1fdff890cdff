package network

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/minwidth/minwidth/number"
)

var errUnknownKey = errors.New("unknown key")

// remarkKeys may stand in any object, because they cannot change the function.
var remarkKeys = []string{"name", "title", "description", "comment", "note", "notes", "source", "author", "license", "meta", "metadata"}

// scanner walks a JSON text of known shape. Numbers keep their digits, and
// errors say what was expected.
type scanner struct {
	text        []byte
	decoder     *jsontext.Decoder
	skipUnknown bool
	example     string // of a whole file, for errors
}

func newScanner(text []byte) *scanner {
	// Duplicates are found in object, which ignores letter case.
	decoder := jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	return &scanner{text: text, decoder: decoder, example: chainExample}
}

// object reads an object that has each required key once, and each optional one at most once,
// calling value to read what follows each.
func (s *scanner) object(required, optional []string, value func(key string) error) error {
	keys := slices.Concat(required, optional)
	seen := make([]bool, len(keys))
	err := s.sequence('{', '}', "an object in braces", func(int) error {
		name, err := s.scalar("a key")
		if err != nil {
			return err
		}
		key := strings.ToLower(strings.TrimSpace(name))
		switch i := slices.Index(keys, key); {
		case i >= 0 && seen[i]:
			return fmt.Errorf("duplicate key %q; give it once", key)
		case i >= 0:
			seen[i] = true
			return value(keys[i])
		case s.skipUnknown || slices.Contains(remarkKeys, key) || strings.IndexAny(key, "_$") == 0:
			return s.explain(s.decoder.SkipValue())
		}
		return fmt.Errorf("%w %s; use %s, or begin a remark's key with _", errUnknownKey, number.Quote(name), offered(keys))
	})
	if i := slices.Index(seen[:len(required)], false); err == nil && i >= 0 {
		return fmt.Errorf("the key %q is missing; write it as in %s", keys[i], s.example)
	}
	return err
}

// offered lists the keys that are no remarks.
func offered(keys []string) string {
	return strings.Join(slices.DeleteFunc(keys, func(key string) bool { return key == scalingKey }), ", ")
}

// flag reads any value, and reports whether it is true.
func (s *scanner) flag() (bool, error) {
	isTrue := s.decoder.PeekKind() == 't'
	return isTrue, s.explain(s.decoder.SkipValue())
}

const chainExample = `{"format": "minwidth-network", "version": 1, "layers": [{"weights": [[1]], "bias": [0], "activation": "identity"}]}`

func (s *scanner) atList() bool { return s.decoder.PeekKind() == '[' }

// list reads an array, calling item to read each element.
func (s *scanner) list(expected string, item func(index int) error) error {
	return s.sequence('[', ']', expected, item)
}

func (s *scanner) sequence(opening, closing jsontext.Kind, expected string, item func(index int) error) error {
	token, err := s.decoder.ReadToken()
	if err != nil {
		return s.explain(err)
	}
	if token.Kind() != opening {
		return unexpected(token, expected)
	}
	for i := 0; s.decoder.PeekKind() != closing; i++ {
		if err := item(i); err != nil {
			return err
		}
	}
	_, err = s.decoder.ReadToken()
	return s.explain(err)
}

// scalar reads a string or a number, as text.
func (s *scanner) scalar(expected string) (string, error) {
	token, err := s.decoder.ReadToken()
	if err != nil {
		return "", s.explain(err)
	}
	if kind := token.Kind(); kind != '"' && kind != '0' {
		return "", unexpected(token, expected)
	}
	return token.String(), nil
}

// ahead is the text from the value of the key that was just read.
func (s *scanner) ahead() []byte {
	return bytes.TrimLeft(s.text[s.decoder.InputOffset():], ": \t\r\n")
}

// itemsAhead estimates how many values precede the next key, to size a slice.
func (s *scanner) itemsAhead() int {
	ahead, _, _ := bytes.Cut(s.ahead(), []byte(":"))
	return bytes.Count(ahead, []byte(",")) + 1
}

func (s *scanner) end() error {
	rest := bytes.TrimSpace(s.text[s.decoder.InputOffset():])
	if len(rest) > 0 {
		return fmt.Errorf("there is more text after the network, starting %s; remove it", excerpt(rest))
	}
	return nil
}

func unexpected(token jsontext.Token, expected string) error {
	found := token.String()
	switch token.Kind() {
	case '[':
		found = "a list"
	case '{':
		found = "an object"
	case '"', '0':
		found = number.Quote(found)
	}
	return fmt.Errorf("found %s; expected %s", found, expected)
}

// explain restates an error of the decoder for the person who must fix the file.
func (s *scanner) explain(err error) error {
	if err == nil {
		return nil
	}
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	if !ok || errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("the file is truncated: its JSON ends too early; copy or save it again")
	}
	before, rest := s.text[:syntax.ByteOffset], s.text[syntax.ByteOffset:]
	line := bytes.Count(before, []byte("\n")) + 1
	// Python writes these words, which JSON lacks.
	for _, word := range []string{"NaN", "Infinity"} {
		if bytes.HasPrefix(bytes.TrimPrefix(rest, []byte("-")), []byte(word)) {
			return fmt.Errorf("found %s on line %d; expected a finite number", word, line)
		}
	}
	return fmt.Errorf("invalid JSON on line %d at %s: %w; JSON has no comments, trailing commas or unquoted fractions", line, excerpt(rest), syntax.Err)
}

func excerpt(text []byte) string {
	const longest = 16
	return number.Quote(string(text[:min(len(text), longest)]))
}
