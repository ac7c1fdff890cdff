package twin_test

import (
	"context"
	"fmt"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/internal/proof/twin"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/taylor"
)

// One cell suffices, though both networks bend inside it.
func Example() {
	const layer = `{"format": "minwidth-network", "version": 1, "layers": [{"weights": [[%v, 1]], "bias": [0], "activation": "relu"}]}`
	a, _ := network.ParseJSON(fmt.Appendf(nil, layer, 1))
	b, _ := network.ParseJSON(fmt.Appendf(nil, layer, 1.001))
	domain, _ := expr.ParseDomain("[-1,1]^2")
	prover, _ := twin.Distance(taylor.NewBig(64), a, b, domain)
	upper, _ := prover.Prove(context.Background(), twin.Subdivision{twin.Leaf})
	fmt.Printf("%.6g\n", upper)
	// Output: 0.001
}
