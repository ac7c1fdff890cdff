package network_test

import (
	"context"
	"fmt"
	"log"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/network"
)

func Example() {
	net, err := network.ParseJSON([]byte(`{"format": "minwidth-network", "version": 1, "layers": [
		{"weights": [[1]], "bias": ["1/9"], "activation": "leakyrelu:0.1"},
		{"weights": [[1]], "bias": ["-1/15"], "activation": "identity"}]}`))
	if err != nil {
		log.Fatal(err)
	}
	outputs, err := net.At(context.Background(), []expr.Const{expr.FromInt(-1)}, 64)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("width", net.Width(), "depth", net.Depth(), "value", outputs[0].Exact)
	// Output: width 1 depth 1 value -7/45
}
