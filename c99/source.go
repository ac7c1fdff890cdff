package c99

import (
	"bytes"
	_ "embed"
	"fmt"
	"strings"

	"github.com/minwidth/minwidth/graph"
)

// preamble refuses to compile where the arithmetic is not the one that [Runtime] describes.
//
//go:embed preamble.txt
var preamble string

const assumptions = `A bound assumes that float is IEEE 754 binary32, that +, -, * and / and the reading of
constants round to nearest, and that the compiler keeps the order of operations. The compiler may fuse any
product into a sum, and the processor may flush subnormal numbers to zero. Each input may be the float
nearest to a point of the domain. Nothing is promised for other inputs, or once this file is edited.`

// Source returns a file that defines void name(const float *in, float *out). Its first comment has
// the paragraphs of the statement, which may hold any text, and then the assumptions of [Runtime].
func Source(f graph.Function, name string, statement ...string) ([]byte, error) {
	if err := checkName(name); err != nil {
		return nil, err
	}
	g, err := Lower(f)
	if err != nil {
		return nil, err
	}
	w := newWriter(g, name)
	if w.writeGraph(); w.err != nil {
		return nil, w.err
	}
	signature := fmt.Sprintf("void %s(const float *in, float *out)", name)
	usage := fmt.Sprintf("%s reads %d and writes %d floats, which may overlap. Its vectors take %d bytes of stack.",
		signature, g.Inputs(), g.Outputs(), 4*w.floats)

	var file bytes.Buffer
	file.WriteString("/*\n" + commented(usage))
	for _, paragraph := range statement {
		file.WriteString(" *\n" + commented(paragraph))
	}
	file.WriteString(" *\n" + commented(assumptions) + " */\n")
	fmt.Fprintf(&file, "%s\n%s;\n\n%s%s\n", preamble, signature, &w.library, &w.data)
	fmt.Fprintf(&file, "%s\n{\n%s\n%s}\n", signature, &w.declarations, &w.body)
	return file.Bytes(), nil
}

// commented returns lines of a comment. They have only printable ASCII, and nothing that opens or closes a
// comment, forms a trigraph or joins two lines.
func commented(text string) string {
	var safe strings.Builder
	previous := ' '
	for _, r := range strings.Join(strings.Fields(text), " ") {
		if pair := string([]rune{previous, r}); pair == "*/" || pair == "/*" || pair == "??" {
			safe.WriteByte(' ')
		}
		if previous = r; r < ' ' || r > '~' || r == '\\' {
			fmt.Fprintf(&safe, "<%U>", r)
		} else {
			safe.WriteRune(r)
		}
	}
	return wrapped(" *", safe.String())
}
