package asymptote_test

import (
	"fmt"
	"log"
	"math/big"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/internal/proof/asymptote"
	"github.com/minwidth/minwidth/network"
)

// ELU_0.5 stays within 1/2 of ReLU, although it comes closer to that than any rounding can tell.
func ExampleBeyond() {
	net, err := network.ParseJSON([]byte(`{"format": "minwidth-network", "version": 1, "layers": [
		{"weights": [[1]], "bias": [0], "activation": "elu:0.5"}]}`))
	if err != nil {
		log.Fatal(err)
	}
	target, _ := expr.ParseTarget("relu", 1)

	tail := asymptote.Beyond(net, target, big.NewRat(-10, 1), -1, 128)
	fmt.Println(tail.ExactUpper)
	// Output: 1/2
}
