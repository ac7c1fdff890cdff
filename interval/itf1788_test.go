package interval

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/minwidth/minwidth/internal/itf1788"
)

func TestIEEE1788Vectors(t *testing.T) {
	vectors := itf1788.Elementary(t, func(name string) bool {
		return unaryOps[name] != nil || binaryOps[name] != nil || name == "pown"
	})
	for _, v := range vectors {
		operand := func(i int) *Interval {
			if v.Operands[i].IsEmpty() {
				return New(53).setEmpty(false)
			}
			return span(v.Operands[i].Lo, v.Operands[i].Hi)
		}
		switch got := New(53); {
		case unaryOps[v.Name] != nil:
			v.Check(t, unaryOps[v.Name](got, operand(0)))
		case binaryOps[v.Name] != nil:
			v.Check(t, binaryOps[v.Name](got, operand(0), operand(1)))
		default:
			v.Check(t, got.PowInt(operand(0), int64(v.Operands[1].Lo)))
		}
	}
	assert.Greater(t, len(vectors), 2500)
}
