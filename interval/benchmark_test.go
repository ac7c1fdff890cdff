package interval

import (
	"fmt"
	"testing"
)

func BenchmarkArithmetic(b *testing.B) {
	for _, name := range []string{"add", "mul"} {
		for _, prec := range []uint{128, 256, 1024} {
			b.Run(fmt.Sprintf("%s/%d", name, prec), func(b *testing.B) {
				op, z, x, y := binaryOps[name], New(prec), decimal(b, prec, "7/3"), decimal(b, prec, "-5/11")
				b.ReportAllocs()
				for b.Loop() {
					op(z, x, y)
				}
			})
		}
	}
}

func BenchmarkFunctions(b *testing.B) {
	for _, name := range []string{"exp", "expm1", "log"} {
		for _, prec := range []uint{128, 256, 1024} {
			thin := New(prec).Sqrt(span(5, 5))
			for i, x := range []*Interval{New(prec).SetFloat(thin.Lo()), thin} {
				b.Run(fmt.Sprintf("%s/%d/%s", name, prec, []string{"point", "thin"}[i]), func(b *testing.B) {
					op, z := unaryOps[name], New(prec)
					b.ReportAllocs()
					for b.Loop() {
						op(z, x)
					}
				})
			}
		}
	}
}
