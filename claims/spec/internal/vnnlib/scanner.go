package vnnlib

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/minwidth/minwidth/number"
)

// token is a bracket, a comma or a word. At the end of the text it is empty.
type token struct {
	text   string
	offset int
}

// scanner reads tokens, one ahead. After an error it is at the end of the text, so every loop ends.
type scanner struct {
	text  string
	ahead token
	// open has the offsets of the round brackets that are not closed yet.
	open []int
	err  error
}

const punctuation = "()[],"

func newScanner(text string) scanner {
	s := scanner{text: text}
	s.next()
	return s
}

func (s *scanner) next() token {
	t := s.ahead
	rest := strings.TrimLeftFunc(s.text[t.offset+len(t.text):], unicode.IsSpace)
	for strings.HasPrefix(rest, ";") {
		rest = strings.TrimLeftFunc(rest, func(r rune) bool { return r != '\n' && r != '\r' })
		rest = strings.TrimLeftFunc(rest, unicode.IsSpace)
	}
	s.ahead = token{rest[:tokenLength(rest)], len(s.text) - len(rest)}
	return t
}

func tokenLength(text string) int {
	switch length := strings.IndexFunc(text, endsWord); {
	case length < 0:
		return len(text)
	case length == 0:
		return 1
	default:
		return length
	}
}

func endsWord(r rune) bool {
	isPlain := '0' <= r && r <= 'Z' && r != ';' // most of any text
	return !isPlain && (r == ';' || unicode.IsSpace(r) || strings.ContainsRune(punctuation, r))
}

// errorAt counts a line for each LF, CR LF or CR.
func errorAt(text string, offset int, format string, arguments ...any) error {
	before := text[:offset]
	breaks := strings.Count(before, "\n") + strings.Count(before, "\r") - strings.Count(before, "\r\n")
	column := utf8.RuneCountInString(before[strings.LastIndexAny(before, "\r\n")+1:])
	return &Error{breaks + 1, column + 1, fmt.Sprintf(format, arguments...)}
}

// fail keeps the first error.
func (s *scanner) fail(at token, format string, arguments ...any) {
	if s.err == nil {
		s.err = errorAt(s.text, at.offset, format, arguments...)
	}
	s.ahead = token{offset: len(s.text)}
}

func (s *scanner) unexpected(t token, wanted string) {
	switch {
	case t.text != "":
		s.fail(t, "expected %s, not %s", wanted, number.Quote(t.text))
	case len(s.open) > 0:
		s.fail(token{offset: s.open[len(s.open)-1]}, "this bracket is never closed; is the file cut short?")
	default:
		s.fail(t, "expected %s, but the file ends", wanted)
	}
}

func (s *scanner) accept(text string) bool {
	matches := s.ahead.text == text
	if matches {
		s.next()
	}
	return matches
}

func (s *scanner) expect(text string) {
	if !s.accept(text) {
		s.unexpected(s.ahead, number.Quote(text))
	}
}

// enter reads an opening bracket and the word after it, which it returns in lower case.
func (s *scanner) enter(wanted string) token {
	bracket := s.next()
	if bracket.text != "(" {
		s.unexpected(bracket, wanted)
	} else if s.open = append(s.open, bracket.offset); len(s.open) > MaxDepth {
		s.fail(bracket, "brackets are nested past the limit of %d levels", MaxDepth)
	}
	head := s.next()
	return token{strings.ToLower(head.text), head.offset}
}

// more reports whether the innermost bracket holds anything else.
func (s *scanner) more() bool { return s.ahead.text != ")" && s.ahead.text != "" }

func (s *scanner) leave() {
	if s.expect(")"); s.err == nil {
		s.open = s.open[:len(s.open)-1]
	}
}
