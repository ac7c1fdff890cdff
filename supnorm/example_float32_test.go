package supnorm_test

import (
	"context"
	"fmt"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/supnorm"
)

// Adding a million and taking it off again changes nothing on the reals, but much in float32.
func ExampleFloat32Allowance() {
	net, _ := network.ParseJSON([]byte(`{"format": "minwidth-network", "version": 1, "layers": [
		{"weights": [[1]], "bias": [1e6], "activation": "elu"},
		{"weights": [[1]], "bias": [-1e6], "activation": "identity"}]}`))
	domain, _ := expr.ParseDomain("[-1,1]")
	allowance, _ := supnorm.Float32Allowance(context.Background(), domain, net)
	fmt.Println(allowance)
	// Output: 0.0597
}
