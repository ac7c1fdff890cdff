package main

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// steersTerminal reports whether a character can move the cursor, or reorder what is shown.
func steersTerminal(r rune) bool {
	return unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// printable spells out control characters, and bytes that are not UTF-8, as in a Go string.
func printable(text string) string {
	var shown strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		character := text[:size]
		if steersTerminal(r) || !utf8.ValidString(character) {
			character = strings.Trim(strconv.Quote(character), `"`)
		}
		shown.WriteString(character)
		text = text[size:]
	}
	return shown.String()
}

// printableJSON escapes the control characters that an encoder may leave as they are.
func printableJSON(document string) string {
	var shown strings.Builder
	for _, r := range document {
		if r > '~' && steersTerminal(r) {
			fmt.Fprintf(&shown, `\u%04x`, r)
		} else {
			shown.WriteRune(r)
		}
	}
	return shown.String()
}
