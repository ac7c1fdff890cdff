package expr

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/interval"
)

// FuzzParse checks that no text makes a parser panic, that errors take one line, and that whatever is
// accepted prints as text with the same meaning.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		"-1.5e-3", "0.5/sqrt(1.00001)", "9^9^9^9", "rot:2", "leakyrelu:0.1", "x^-2*y;min(x,1/3,-y)^z", "clip:0,inf(x²−π)", "elu(x,2)^(1/3)",
		"-9,inf", "[-1,1]^2x[0,pi]", "disk where 0<x+y<=1", "(1,2)",
	} {
		f.Add(seed)
	}
	point := []Const{FromFloat64(0.75), FromInt(-2), FromFloat64(0.1)}
	f.Fuzz(func(t *testing.T, text string) {
		accepted := func(err error) bool {
			if err != nil {
				require.NotContains(t, err.Error(), "\n")
			}
			return err == nil
		}
		if c, err := ParseConst(text); accepted(err) {
			order, certain := c.Cmp(mustConst(t, c.String()))
			require.True(t, order == 0 || !certain)
		}
		if p, err := ParseTarget(text, len(point)); accepted(err) {
			again := mustTarget(t, p.String(), len(point)).At(point, 64)
			for k, value := range p.At(point, 64) {
				if value.Enclosure.Defined() {
					require.False(t, interval.New(64).Intersect(value.Enclosure, again[k].Enclosure).IsEmpty())
				}
			}
		}
		if d, err := ParseDomain(text); accepted(err) {
			require.Len(t, mustDomain(t, d.String()).Sides, len(d.Sides))
		}
		_, err := ParsePoint(text)
		accepted(err)
	})
}
