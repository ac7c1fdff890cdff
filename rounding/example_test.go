package rounding_test

import (
	"context"
	"fmt"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/rounding"
)

// Adding a million and taking it off again changes nothing on the reals, but much in float32.
func Example() {
	net, _ := network.ParseJSON([]byte(`{"format": "minwidth-network", "version": 1, "layers": [
		{"weights": [[1]], "bias": [1e6], "activation": "elu"},
		{"weights": [[1]], "bias": [-1e6], "activation": "identity"}]}`))
	domain, _ := expr.ParseDomain("[-1,1]")
	allowance, _ := rounding.Allow(context.Background(), domain, net)
	fmt.Println(allowance)
	// Output: 0.0597
}
