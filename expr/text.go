package expr

import (
	"fmt"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// Limits on what the parsers accept.
const (
	MaxNesting = 1000      // levels of brackets, or of signs and powers in a row
	MaxLength  = 1 << 18   // bytes of text in one expression, target or domain
	MaxInputs  = 1_000_000 // sides of a domain
)

var errNesting = fmt.Errorf("it is nested more than %d levels deep: flatten it", MaxNesting)

var asciiSpellings = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer(
		"**", "^", "\ufeff", "", "\u200b", "", "−", "-", "–", "-", "×", "*", "·", "*", "⋅", "*", "÷", "/",
		"π", " pi ", "∞", " inf ", "√", " sqrt ", "≤", "<=", "≥", ">=", "⩽", "<=", "⩾", ">=", "≠", "!=",
	)
})

// normalize rewrites s in lower-case ASCII, as far as its symbols have an ASCII spelling.
func normalize(s string) string { return respell(strings.ToLower(s)) }

// respell is like normalize, but keeps the letters' case.
func respell(s string) string {
	return lowerSuperscripts(strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) {
			return ' '
		}
		return r
	}, asciiSpellings().Replace(s)))
}

// lowerSuperscripts writes x² as x^2. It leaves alone, for the parser to refuse, those that would
// change their meaning: x²⁻¹ is not x^2-1, and x²^3 is not x^2^3.
func lowerSuperscripts(s string) string {
	const superscripts, plain = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-"
	var out strings.Builder
	for start := strings.IndexAny(s, superscripts); start >= 0; start = strings.IndexAny(s, superscripts) {
		rest := strings.TrimLeft(s[start:], superscripts)
		raised := s[start : len(s)-len(rest)]
		out.WriteString(s[:start])
		s = rest
		next, _ := utf8.DecodeRuneInString(strings.TrimLeft(rest, " "))
		if strings.LastIndex(raised, "⁻") > 0 || raised == "⁻" || strings.ContainsRune("^"+superscripts, next) {
			out.WriteString(raised)
			continue
		}
		out.WriteByte('^')
		for _, r := range raised {
			out.WriteByte(plain[utf8.RuneCountInString(superscripts[:strings.IndexRune(superscripts, r)])])
		}
		if rest != "" {
			out.WriteByte(' ')
		}
	}
	return out.String() + s
}

// checkShape refuses text that is empty, past a limit or unbalanced, before the recursive parser sees it.
func checkShape(s string) error {
	if len(s) > MaxLength {
		return fmt.Errorf("it is longer than %d bytes: shorten it", MaxLength)
	}
	if strings.TrimSpace(s) == "" {
		return fmt.Errorf("it is empty")
	}
	depth := 0
	for i := range len(s) {
		depth += bracketStep(s[i])
		if depth > MaxNesting {
			return errNesting
		}
		if depth < 0 {
			return fmt.Errorf("%q closes a bracket that was never opened", s[i:i+1])
		}
	}
	if depth > 0 {
		return fmt.Errorf("a bracket is never closed")
	}
	return nil
}

func bracketStep(c byte) int {
	switch c {
	case '(', '[':
		return 1
	case ')', ']':
		return -1
	}
	return 0
}

// splitOutsideBrackets splits s at the commas that no bracket surrounds.
func splitOutsideBrackets(s string) []string {
	var parts []string
	depth, start := 0, 0
	for i := range len(s) {
		depth += bracketStep(s[i])
		if s[i] == ',' && depth == 0 {
			parts, start = append(parts, s[start:i]), i+1
		}
	}
	return append(parts, s[start:])
}

// shorten cuts text down to what fits in a one-line message.
func shorten(s string) string {
	const room = 60
	if utf8.RuneCountInString(s) <= room {
		return s
	}
	return fmt.Sprintf("%.*s...", room, s)
}
