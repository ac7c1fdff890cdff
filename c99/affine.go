package c99

import (
	"slices"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
)

// affine writes sums that start from their biases, and take their terms by increasing column.
// It leaves out each weight that is zero, as the twin may: its operand could be infinite.
func (w *writer) affine(n *graph.Node, y, x string) {
	m := n.Matrix
	diagonal, isDiagonal := m.Diagonal()
	switch nonZeros := m.NonZeros(); {
	case nonZeros == 0:
		w.line("(void)%s;", x)
		w.loop(0, n.Size, y+"[i] = "+w.each("bias", n.Constants))
	case isDiagonal && nonZeros == m.Rows:
		sum := product(w.each("weights", diagonal), x+"[i]")
		if slices.ContainsFunc(n.Constants, isNotZero) {
			sum = w.each("bias", n.Constants) + " + " + sum
		}
		w.loop(0, n.Size, y+"[i] = "+sum)
	case nonZeros == m.Rows*m.Cols:
		w.dense(n, y, x)
	default:
		w.sparse(n, y, x)
	}
	if endsInProduct(n) {
		w.settle(y, y, n.Size)
	}
}

func isNotZero(c expr.Const) bool { return !c.IsZero() }

// each returns an expression in i for the i-th of the constants.
func (w *writer) each(role string, constants []expr.Const) string {
	texts := w.literals(constants)
	if slices.Min(texts) == slices.Max(texts) {
		return texts[0]
	}
	return w.array("float", role, texts) + "[i]"
}

// dense lists the weights by column, so that the sums advance side by side.
func (w *writer) dense(n *graph.Node, y, x string) {
	m := n.Matrix
	weights := make([]expr.Const, 0, m.Rows*m.Cols)
	for j := range m.Cols {
		for i := range m.Rows {
			weights = append(weights, m.Row(i).Weights[j])
		}
	}
	w.line("")
	w.line("/* A layer from %d to %d. */", m.Cols, m.Rows)
	w.loop(0, n.Size, y+"[i] = "+w.each("bias", n.Constants))
	w.line("for (long j = 0; j < %d; j++)", m.Cols)
	w.line("    for (long i = 0; i < %d; i++)", m.Rows)
	w.line("        %s[i] += %s[%d * j + i] * %s[j];", y, w.array("float", "weights", w.literals(weights)), m.Rows, x)
}

func (w *writer) sparse(n *graph.Node, y, x string) {
	var weights []expr.Const
	columns, starts := []int32{}, []int32{0}
	for i := range n.Size {
		row := n.Matrix.Row(i)
		for k, weight := range row.Weights {
			if !weight.IsZero() {
				weights, columns = append(weights, weight), append(columns, int32(row.Column(k)))
			}
		}
		starts = append(starts, int32(len(weights)))
	}
	w.line("")
	w.line("/* A layer from %d to %d, without its zeros. */", n.Matrix.Cols, n.Size)
	w.line("for (long i = 0; i < %d; i++) {", n.Size)
	w.line("    float sum = %s;", w.each("bias", n.Constants))
	w.line("    for (long k = %s[i]; k < %[1]s[i + 1]; k++)", w.indices("starts", starts))
	w.line("        sum += %s[k] * %s[%s[k]];",
		w.array("float", "weights", w.literals(weights)), x, w.indices("columns", columns))
	w.line("    %s[i] = sum;", y)
	w.line("}")
}

// endsInProduct reports whether a compiler could reduce some sum to one inexact product.
func endsInProduct(n *graph.Node) bool {
	for i, bias := range n.Constants {
		if rounded, _ := single(bias); rounded != 0 {
			continue
		}
		terms, exact := 0, true
		for _, weight := range n.Matrix.Row(i).Weights {
			if rounded, _ := single(weight); rounded != 0 {
				terms++
				exact = scalesExactly(rounded)
			}
		}
		if terms == 1 && !exact {
			return true
		}
	}
	return false
}
