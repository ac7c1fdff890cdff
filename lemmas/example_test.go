package lemmas_test

import (
	"context"
	"fmt"

	"github.com/minwidth/minwidth/lemmas"
)

func ExampleLemma15() {
	result, err := lemmas.Lemma15(context.Background(), lemmas.PaperRequest())
	if err != nil {
		panic(err)
	}
	fmt.Println(result.Verdict, result.Lower, result.Layers)
	fmt.Println(result.Alternation())
	fmt.Println(result.Audit().Actual)
	// Output:
	// proved 2/45 [{1 1/9} {1 -1/15}]
	// [{-1 2/45} {-1/9 -2/45} {0 2/45} {1 2/45}]
	// 2-10a+2.2c-20ac
}
