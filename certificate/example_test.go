package certificate_test

import (
	"context"
	"fmt"
	"log"

	"github.com/minwidth/minwidth/certificate"
)

// A certificate can be written by hand. This one halves [0,1] and models each half.
func Example() {
	file, err := certificate.Parse([]byte(`{"format": "minwidth-certificate", "version": 1,
	"claim": {
		"network": {"format": "minwidth-network", "version": 1,
			"layers": [{"weights": [[1]], "bias": [0], "activation": "tanh"}]},
		"target": "x", "domain": "[0,1]", "eps": "1/4", "lower": "0.238", "upper": "0.245", "witness": ["1"]},
	"proof": {"method": "subdivision", "settings": [{"precision": 64, "order": 4}], "parts": [{"tree": "aA.A."}]}}`))
	if err != nil {
		log.Fatal(err)
	}
	sup, err := file.Sup()
	if err != nil {
		log.Fatal(err)
	}
	statement, err := sup.Check(context.Background(), certificate.Options{})
	fmt.Println(statement.Verdict(), err)

	sup.Claim.Upper = "0.2383"
	_, err = sup.Check(context.Background(), certificate.Options{})
	fmt.Println(err)
	// Output:
	// proved <nil>
	// the leaf around (0.75) does not show that the error is at most the upper bound
}
