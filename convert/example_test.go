package convert_test

import (
	"context"
	"fmt"
	"math/big"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/convert"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/network"
)

// |x|, made of two ReLUs, becomes a network of Softplus.
func ExampleTo() {
	net, _ := network.ParseJSON([]byte(`{"format": "minwidth-network", "version": 1, "layers": [
		{"weights": [[1], [-1]], "bias": [0, 0], "activation": "relu"},
		{"weights": [[1, 1]], "bias": [0], "activation": "identity"}]}`))
	softplus, _ := activation.ParseFamily("softplus:1")
	domain, _ := expr.ParseDomain("[-1,1]")
	result, err := convert.To(context.Background(), net, softplus, domain, big.NewRat(1, 100), convert.Options{})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(result.Verdict, result.Network.Width(), result.Network.Activations(), result.Construction)
	// Output: proved 2 [softplus:1] Theorem 20
}
