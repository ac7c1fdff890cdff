package vector

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestGatherTakesTheSameColumnsOfEachRow(t *testing.T) {
	const stride = 7
	columns := []int32{5, 0, 5}
	for rows := range 10 {
		// Each entry is its own index, and the last row ends with the last column.
		src, want := make([]float64, max(rows*stride-1, 0)), []float64{}
		for i := range src {
			src[i] = float64(i)
		}
		for row := range rows {
			want = append(want, float64(row*stride+5), float64(row*stride), float64(row*stride+5))
		}
		got := make([]float64, len(want))
		New(Portable).Gather(got, src, columns, stride)
		assert.Equal(t, want, got)
	}
}
