package exact_test

import (
	"context"
	"fmt"
	"log"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/internal/proof/exact"
	"github.com/minwidth/minwidth/network"
)

func Example() {
	net, err := network.ParseJSON([]byte(`{"format": "minwidth-network", "version": 1, "layers": [
		{"weights": [[1]], "bias": ["1/9"], "activation": "leakyrelu:0.1"},
		{"weights": [[1]], "bias": ["-1/15"], "activation": "identity"}]}`))
	if err != nil {
		log.Fatal(err)
	}
	target, _ := expr.ParseTarget("leakyrelu:0.2", 1)

	domain, _ := expr.ParseDomain("[-1, inf)")
	if answer, ok := exact.Sup(context.Background(), net, target, domain, nil); ok {
		fmt.Println("sup", answer.Sup, "at", answer.Witness.RatString())
	}

	domain, _ = expr.ParseDomain("[0, inf)")
	if differences, ok := exact.ConstantDifference(context.Background(), net, target, domain); ok {
		fmt.Println("always", differences[0])
	}
	// Output:
	// sup 2/45 at -1
	// always 2/45
}
