package width_test

import (
	"fmt"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/width"
)

func ExampleBounds() {
	for _, name := range []string{"elu", "elu:1"} {
		act, _ := activation.ParseFamily(name)
		r, _ := width.Bounds(act, 2, 4)
		fmt.Println(name, r, r.Best(width.Upper).Standing)
	}
	// Output:
	// elu 5 cited
	// elu:1 5-6 derived
}
