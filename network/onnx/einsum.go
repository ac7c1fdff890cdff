package onnx

import (
	"slices"
	"strings"

	"github.com/minwidth/minwidth/expr"
)

// einsum multiplies its operands along axes that letters name, and sums over the letters that the
// result lacks. Each axis under an ellipsis gets a digit for its name.
func (n *node) einsum() value {
	left, result, explicit := strings.Cut(strings.ReplaceAll(n.text("equation", ""), " ", ""), "->")
	terms, ellipsis := strings.Split(left, ","), ""
	if len(terms) != len(n.operands) || strings.ContainsAny(left+result, einsumDigits) {
		refuse("its equation does not fit its inputs; export the model again")
	}
	for i, term := range terms {
		if covered := len(n.operands[i].shape) - len(term) + len("..."); strings.Contains(term, "...") {
			own := einsumDigits[len(einsumDigits)-min(max(covered, 0), len(einsumDigits)):]
			terms[i], ellipsis = strings.Replace(term, "...", own, 1), choose(len(own) > len(ellipsis), own, ellipsis)
		}
	}
	used := strings.Join(terms, "")
	letters := slices.Compact(slices.Sorted(slices.Values([]byte(used))))
	if result = strings.Replace(result, "...", ellipsis, 1); !explicit {
		result = ellipsis + string(slices.DeleteFunc(slices.Clone(letters), func(letter byte) bool {
			return strings.Count(used, string(letter)) > 1 || letter <= '9'
		}))
	}
	axes := result + string(slices.DeleteFunc(slices.Clone(letters), func(letter byte) bool {
		return strings.IndexByte(result, letter) >= 0
	}))
	if len(axes) != len(letters) || len(axes) > maxRank {
		refuse("its equation does not fit its inputs; export the model again")
	}
	product := n.withAxes(n.operands[0], terms[0], axes)
	for i := 1; i < len(terms); i++ {
		product = n.combine(expr.OpMul, product, n.withAxes(n.operands[i], terms[i], axes))
	}
	kept, summed := product.shape[:len(result)], product.shape[len(result):].size()
	if summed == 1 {
		return product.withShape(kept)
	}
	return n.holding(product.withShape(kept), n.totals(n.vector(product), summed))
}

const einsumDigits = "0123456789"

// withAxes gives v, whose axes have the names in own, an axis for each of those names. A name that
// it has twice picks a diagonal.
func (r *reader) withAxes(v value, own, names string) value {
	if len(own) != len(v.shape) {
		refuse("its equation does not fit an input of shape %v; export the model again", v.shape)
	}
	s, strides := ones(len(names)), make([]int, len(names))
	for k, stride := range v.shape.strides() {
		axis := strings.IndexByte(names, own[k])
		if strings.IndexByte(own, own[k]) < k && s[axis] != v.shape[k] {
			refuse("a diagonal of the shape %v is not square; export the model again", v.shape)
		}
		s[axis] = v.shape[k]
		strides[axis] += stride
	}
	return r.strided(v, s, strides, 0)
}
