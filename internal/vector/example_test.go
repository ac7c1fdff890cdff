package vector_test

import (
	"fmt"

	"github.com/minwidth/minwidth/internal/vector"
	"github.com/minwidth/minwidth/taylor"
)

func Example() {
	v := vector.New(vector.Best())
	x := []float64{1, -1, 1e308, 0, 0, 0, 0, 0}
	mid, rad, upper := make([]float64, 8), make([]float64, 8), make([]float64, 8)
	v.Enclose(taylor.Tanh, mid, rad, x)
	v.AddUp(upper, mid, rad)
	fmt.Printf("%.12f\n", upper[:3])
	// Output: [0.761594155956 -0.761594155956 1.000000000000]
}
