package paper

import (
	"context"
	"fmt"

	"github.com/minwidth/minwidth/lemmas"
)

// catalogue lists the claims in the order of the papers.
func catalogue() []entry {
	return []entry{{
		source: YZZ, title: "Lemma 15", status: Repaired,
		statement: "One LeakyReLU_0.1 neuron stays a positive distance from LeakyReLU_0.2 on [-1,1].",
		finding:   "The lemma is true, and the algebra of its printed proof is wrong.",
		checks: []*check{{subject: "the least distance", command: "verify lemma15", run: func(ctx context.Context) (string, error) {
			r, err := lemmas.Lemma15(ctx, lemmas.PaperRequest())
			if err == nil && r.Lower.String() != "2/45" {
				err = fmt.Errorf("found %s", r.Lower)
			}
			return "2/45", err
		}}},
	}}
}
