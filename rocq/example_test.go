package rocq_test

import (
	"context"
	"fmt"
	"log"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/rocq"
)

func ExampleExport() {
	ctx := context.Background()
	file, err := certificate.ReadFile("../testdata/certificates/v1-exact-proved.json")
	if err != nil {
		log.Fatal(err)
	}
	report, err := certificate.Check(ctx, file, certificate.Options{})
	if err != nil {
		log.Fatal(err)
	}
	theorem, err := rocq.Export(ctx, file, report)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%q\n", theorem.States) // theorem.Source is the file for coqc
	// Output: ["the upper bound" "the lower bound at the witness"]
}
