package fit_test

import (
	"context"
	"fmt"

	"github.com/minwidth/minwidth/certificate/fit"
)

// On [-1,∞) the right tail fixes the slope, so a short proof covers every network.
func ExampleCheck() {
	claim := fit.Claim{Slope: "0.1", TargetSlope: "0.2", Interval: "[-1,inf)", Depth: 1, Lower: "2/45", Upper: "2/45"}
	proof := fit.Proof{Witness: [][2]string{{"1", "1/9"}, {"1", "-1/15"}}}
	for _, s := range []string{"1", "1", "10", "10"} {
		proof.Cells = append(proof.Cells, []fit.Step{{To: s, Rule: fit.Left}})
	}
	fmt.Println(fit.Check(context.Background(), claim, proof))
	claim.Lower = "1/22"
	fmt.Println(fit.Check(context.Background(), claim, proof))
	// Output:
	// <nil>
	// the lower bound: cell 2: step 1 does not give the bound
}
