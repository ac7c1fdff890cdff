package supnorm_test

import (
	"context"
	"fmt"
	"log"
	"math/big"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/number"
	"github.com/minwidth/minwidth/supnorm"
)

func ExampleCertify() {
	net, err := network.ReadFile("../testdata/appendix-c.json")
	if err != nil {
		log.Fatal(err)
	}
	target, err := expr.ParseTarget("rot:2", net.Inputs())
	if err != nil {
		log.Fatal(err)
	}
	disk, err := expr.ParseDomain("disk")
	if err != nil {
		log.Fatal(err)
	}
	result, err := supnorm.Certify(context.Background(),
		supnorm.Problem{Network: net, Target: target, Domain: disk},
		supnorm.Options{Tol: big.NewRat(1, 1e12)})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Verdict, number.FormatDown(result.Lower, 10), number.FormatUp(result.Upper, 10))
	// Output: enclosed 0.04084817518 0.04084817519
}
