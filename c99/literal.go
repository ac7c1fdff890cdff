package c99

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/number"
)

// single returns the float32 that is nearest to c. For an irrational c it may be the next one.
func single(c expr.Const) (float32, error) {
	mid, rad := c.Float64()
	rounded := float32(mid)
	if rad > 0 && c.IsRational() { // rounding twice could miss the nearest
		exact, _ := c.Rat()
		rounded, _ = exact.Float32()
	}
	switch {
	case !(math.Abs(mid) <= math.MaxFloat32):
		return 0, fmt.Errorf("the constant %s is too large for a float", number.Quote(c.String()))
	case !(rad <= 0x1p-30*math.Abs(mid)+0x1p-150):
		return 0, fmt.Errorf("the constant %s cannot be told closely enough", number.Quote(c.String()))
	}
	return rounded, nil
}

// scalesExactly reports whether a product with x rounds only if it underflows.
func scalesExactly(x float32) bool {
	fraction, _ := math.Frexp(math.Abs(float64(x)))
	return fraction == 0.5 || x == 0
}

// literal returns the shortest decimal that a compiler reads as the rounded constant.
func (w *writer) literal(c expr.Const) string {
	rounded, err := single(c)
	if err != nil {
		w.err = err
	}
	text := strconv.FormatFloat(float64(rounded), 'g', -1, 32)
	if !strings.ContainsAny(text, ".e") {
		text += ".0"
	}
	return text + "f"
}

func (w *writer) rational(r *big.Rat) string { return w.literal(expr.FromRat(r)) }

func (w *writer) literals(constants []expr.Const) []string {
	texts := make([]string, len(constants))
	for i, c := range constants {
		texts[i] = w.literal(c)
	}
	return texts
}

// array defines a constant array for the current node, and returns its name.
func (w *writer) array(element, role string, items []string) string {
	name := fmt.Sprintf("%s_%s%d", w.name, role, w.id)
	fmt.Fprintf(&w.data, "static const %s %s[%d] = {\n", element, name, len(items))
	w.data.WriteString(wrapped("   ", strings.Join(items, ", ")))
	w.data.WriteString("};\n")
	return name
}

// indices is array for numbers that are not negative, in a type that holds them.
func (w *writer) indices(role string, indices []int32) string {
	element, texts := "uint16_t", make([]string, len(indices))
	for i, index := range indices {
		if texts[i] = strconv.Itoa(int(index)); index > math.MaxUint16 {
			element = "int32_t"
		}
	}
	return w.array(element, role, texts)
}

// wrapped fills lines with the words of a text. Each line starts with the margin and a space.
func wrapped(margin, text string) string {
	const columns = 100
	var lines strings.Builder
	line := margin
	for word := range strings.FieldsSeq(text) {
		for word != "" {
			part := word[:min(len(word), columns-len(margin)-1)]
			if len(line)+1+len(part) > columns {
				lines.WriteString(line + "\n")
				line = margin
			}
			line += " " + part
			word = word[len(part):]
		}
	}
	return lines.String() + line + "\n"
}
