package claims_test

import (
	"context"
	"fmt"
	"log"

	"github.com/minwidth/minwidth/claims"
	"github.com/minwidth/minwidth/claims/spec"
)

func ExampleProve() {
	ctx := context.Background()
	source := &spec.Source{Language: spec.File, Text: `
		input t in [0, 1]
		claim diff(t*exp(t), t) > 0.9
		claim relu(t) > 0`}
	compiled, err := source.Compile(ctx, nil)
	if err != nil {
		log.Fatal(err)
	}
	result, err := claims.Prove(ctx, source, compiled, claims.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, claim := range result.Claims {
		fmt.Println(claim.Claim, "is", claim.Verdict, claim.Witness)
	}
	// Output:
	// diff(t*exp(t), t) > 0.9 is proved []
	// relu(t) > 0 is refuted [0]
}
