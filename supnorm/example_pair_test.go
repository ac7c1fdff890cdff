package supnorm_test

import (
	"context"
	"fmt"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/supnorm"
)

func ExampleCertify_twoNetworks() {
	const layer = `{"format": "minwidth-network", "version": 1, "layers": [{"weights": [[%v, 1]], "bias": [0], "activation": "relu"}]}`
	a, _ := network.ParseJSON(fmt.Appendf(nil, layer, 1))
	b, _ := network.ParseJSON(fmt.Appendf(nil, layer, 1.001))
	domain, _ := expr.ParseDomain("[-1,1]^2")
	result, _ := supnorm.Certify(context.Background(), supnorm.Problem{Network: a, Against: b, Domain: domain}, supnorm.Options{})
	fmt.Printf("%s: about %.2g\n", result.Verdict, result.Upper)
	// Output: enclosed: about 0.001
}
