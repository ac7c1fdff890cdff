package chain_test

import (
	"context"
	"fmt"
	"math/big"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/internal/proof/chain"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/number"
)

func ExampleCertify() {
	net, _ := network.ParseJSON([]byte(`{"format": "minwidth-network", "version": 1, "layers": [
		{"weights": [[1]], "bias": [0], "activation": "elu:1"},
		{"weights": [[1]], "bias": [0], "activation": "elu:1"},
		{"weights": [[1]], "bias": [0], "activation": "identity"}]}`))
	relu, _ := activation.Parse("relu")
	target, _ := relu.Linear()

	wholeLine := expr.Side{}
	bounds, ok := chain.Certify(context.Background(), net, target, wholeLine, chain.Options{Tol: big.NewRat(1, 1e9)})
	fmt.Println(ok, number.FormatDown(bounds.Lower, 8), number.FormatUp(bounds.Upper, 8))
	// Output: true 0.63212055 0.63212056
}

func ExampleInterpolation_Scales() {
	figure3 := chain.Interpolation{Slope: big.NewRat(1, 10), Drop: big.NewRat(3, 10), Depth: 3, Tol: big.NewRat(1, 1e12)}
	scales, _ := figure3.Scales(context.Background())
	fmt.Println(scales[0].FloatString(12), scales[1].FloatString(10), scales[2].FloatString(10))
	// Output: 0.315718708947 20.2359103248 20.3941820518
}
