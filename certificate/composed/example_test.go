package composed_test

import (
	"context"
	"encoding/json"
	"fmt"
	"math/big"

	"github.com/minwidth/minwidth/certificate/composed"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/network"
)

// Softplus(100x)/100 is ln 2/100 from ReLU.
func ExampleCheck() {
	const head = `{"format": "minwidth-network", "version": 1, "layers": `
	claim := composed.Claim{Upper: big.NewRat(7, 1000)}
	claim.Old, _ = network.ParseJSON([]byte(head + `[{"weights": [[1]], "bias": [0], "activation": "relu"}]}`))
	claim.New, _ = network.ParseJSON([]byte(head + `[{"weights": [[100]], "bias": [0], "activation": "softplus"},
		{"weights": [[0.01]], "bias": [0], "activation": "identity"}]}`))
	claim.Domain, _ = expr.ParseDomain("-inf,inf")
	var proof composed.Proof
	_ = json.Unmarshal([]byte(`{"precision": 64, "generators": 0, "blocks": [
		{"layers": 1, "parts": [{"neurons": [0], "entry": "100,0", "exit": "0.01,0"}]}]}`), &proof)
	fmt.Println(composed.Check(context.Background(), claim, proof))
	claim.Upper = big.NewRat(6, 1000)
	fmt.Println(composed.Check(context.Background(), claim, proof))
	// Output:
	// <nil>
	// the proof gives the upper bound 0.00693148, which is above the one claimed
}
