package expr

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/minwidth/minwidth/number"
)

// syntaxError is that of a parser that read what is before, and could not go on with the rest.
type syntaxError struct {
	before, rest string
	offset       int
}

func (e *syntaxError) Error() string {
	if e.rest == "" {
		return "it ends too early: something is missing after the last symbol"
	}
	if hint := e.hint(); hint != "" {
		return fmt.Sprintf("unexpected %s: %s", number.Quote(e.rest), hint)
	}
	return "unexpected " + number.Quote(e.rest)
}

// A habit is a way of writing that belongs to another notation. Its pattern matches the text with
// a newline, which normalized text cannot hold, where the parser stopped.
type habit struct {
	pattern *regexp.Regexp
	advice  string // may refer to the pattern's groups
}

const commaAdvice = `a decimal takes a point, and a target's outputs are joined by ";"`

// The first habit that matches counts.
var habits = sync.OnceValue(func() []habit {
	const variable, name = `\b(?:[xyz]|x_?\d+)`, `[a-z]\w{0,30}`
	of := func(pattern, advice string) habit { return habit{regexp.MustCompile(pattern), advice} }
	return []habit{
		of(`\n!=`, "compare with <=, <, >=, > or ="),
		of(`\n(\|\||or\b)`, `there is no "or": every constraint must hold, so treat each case by itself`),
		of(`\n&`, `join constraints with "and"`),
		of(`\n\|`, "write abs(x) for |x|"),
		of(`\n,`, commaAdvice),
		of(`\n\. *([*/^])`, "write $1 without the dot"),
		of(`(?:`+variable+`|\))\n\.`+name, "there are no methods: write a function before its argument, as in sin(x)"),
		of(`\b(`+name+`)\n((?:\.`+name+`){0,4})\.[a-z]`, `leave out the library's prefix "$1$2."`),
		of(`\n[\\{}]`, "LaTeX is not read: write round brackets and no backslash, as in x^(2), sin(x) and x1"),
		of(variable+`\n\[`, "inputs take no index: they are x, y and z, or x1, x2 and so on, counted from 1"),
		of(`\b(`+name+`)\n\[`, "a function takes round brackets, as in $1(x)"),
		of(`\n[\[\]]`, `group with round brackets, and join a target's outputs by ";"`),
		of(`\(\n\)`, "the brackets are empty: give an argument, as in relu(x)"),
		of(`[(,] *`+name+`\n=`, "arguments go without their names, as in elu(x,0.5)"),
		of(`^`+name+`(\([\w, ]*\))?\n=[^<>]`, `give only what follows the "="`),
		of(`[\d.]\n[\d.]`, "two numbers follow each other: join their digits, or put an operator between them"),
		of(`[\w.)]\n[\w.(]`, "write a product with *, as in 2*x or 2*pi, and a function with brackets, as in sin(x)"),
	}
})

// hint names the cause, if it is a known one.
func (e *syntaxError) hint() string {
	text := strings.ToLower(e.before + "\n" + e.rest)
	for _, h := range habits() {
		if match := h.pattern.FindStringSubmatchIndex(text); match != nil {
			return string(h.pattern.ExpandString(nil, h.advice, text, match))
		}
	}
	return ""
}

// explainBox blames an end of a side if the parser stopped within one, and otherwise the shape.
func explainBox(err error) error {
	const shape = "write it like -9,inf or [-1,1]x[0,2*pi] or [-1,1]^3 or disk"
	stopped, ok := errors.AsType[*syntaxError](err)
	if !ok {
		return err
	}
	depth := 0
	for i := range len(stopped.before) {
		depth += bracketStep(stopped.before[i])
	}
	isNested := stopped.before == "[" && strings.HasPrefix(stopped.rest, "[")
	switch hint := stopped.hint(); {
	case depth == 0 || hint == "" || isNested || strings.IndexAny(stopped.rest, "]0123456789") == 0:
		return errors.New("it is not a box: " + shape)
	case hint == commaAdvice:
		return errors.New("it is not a box: a side has two ends, and a decimal takes a point; " + shape)
	default:
		return errors.New("an end cannot be read: " + hint)
	}
}

var commaInNumber = regexp.MustCompile(`(\d),(\d)`)

// hasDecimalComma reports whether text that read has refused would do with points for its commas.
func hasDecimalComma(text string, read func(string) error) bool {
	pointed := commaInNumber.ReplaceAllString(text, "$1.$2")
	return pointed != text && read(pointed) == nil
}
