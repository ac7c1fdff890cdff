package spec

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// span is a part of a file's text, and the byte at which it starts.
type span struct {
	text   string
	offset int
}

// from drops the first bytes, and the white space that follows them.
func (s span) from(i int) span {
	text := strings.TrimLeftFunc(s.text[i:], unicode.IsSpace)
	return span{text, s.offset + len(s.text) - len(text)}
}

// word splits off a leading name, which is empty if there is none.
func (s span) word() (name, rest span) {
	if first, _ := utf8.DecodeRuneInString(s.text); !unicode.IsLetter(first) {
		return span{"", s.offset}, s
	}
	after := strings.TrimLeftFunc(s.text,
		func(r rune) bool { return unicode.IsLetter(r) || r == '_' || '0' <= r && r <= '9' })
	length := len(s.text) - len(after)
	return span{s.text[:length], s.offset}, s.from(length)
}

// skip drops a symbol, and reports whether the text starts with it.
func (s span) skip(symbol string) (rest span, found bool) {
	if !strings.HasPrefix(s.text, symbol) {
		return s, false
	}
	return s.from(len(symbol)), true
}

// names splits off a list of names that are joined by commas.
func (s span) names() (names []span, rest span) {
	for more := true; more; {
		var name span
		if name, s = s.word(); name.text == "" {
			return nil, s
		}
		names = append(names, name)
		s, more = s.skip(",")
	}
	return names, s
}

// statements cuts a file at each line's end outside brackets. Comments become spaces, so that
// nothing moves. A path in quotes may hold brackets and #.
func statements(text string) (list []span) {
	blanked := []byte(text)
	start, depth, inComment, inQuotes := 0, 0, false, false
	finish := func(end int) {
		line := span{strings.TrimRightFunc(string(blanked[start:end]), unicode.IsSpace), start}.from(0)
		if start, depth = end, 0; line.text != "" {
			list = append(list, line)
		}
	}
	for i, c := range blanked {
		switch {
		case c == '\n' || c == '\r':
			if inComment, inQuotes = false, false; depth <= 0 {
				finish(i)
			}
		case inComment || c == '#' && !inQuotes:
			inComment, blanked[i] = true, ' '
		case c == '"':
			inQuotes = !inQuotes
		case inQuotes:
		case c == '(' || c == '[':
			depth++
		case c == ')' || c == ']':
			depth--
		}
	}
	finish(len(blanked))
	return list
}

// lines has the line and the column of each byte of a text, and of its end. Both count from 1.
type lines [][2]int32

func linesOf(text string) lines {
	places, line, column := make(lines, 0, len(text)+1), int32(1), int32(0)
	for i := range len(text) {
		if utf8.RuneStart(text[i]) {
			column++
		}
		places = append(places, [2]int32{line, column})
		if text[i] == '\n' || text[i] == '\r' && !strings.HasPrefix(text[i:], "\r\n") {
			line, column = line+1, 0
		}
	}
	return append(places, [2]int32{line, column + 1})
}

func (l lines) position(offset int) (line, column int32) {
	place := l[min(offset, len(l)-1)]
	return place[0], place[1]
}
