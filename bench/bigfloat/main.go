// Bigfloat times package interval beside MPFI and Arb, and prints a table. Its one argument is
// the program that c/peers.c compiles to.
//
// The operands are the tightest enclosures of √2, √6, √10 and so on. A time is the best of
// several batches, so tables that a library builds on first use do not count.
package main

import (
	"bytes"
	"fmt"
	"log"
	"math"
	"os"
	"os/exec"
	"time"

	"github.com/minwidth/minwidth/interval"
)

const (
	operands  = 16
	batches   = 25
	batchTime = 2 * time.Millisecond
)

type operation struct {
	name  string
	apply func(z, x, y *interval.Interval) *interval.Interval
}

var operations = []operation{
	{"add", (*interval.Interval).Add},
	{"mul", (*interval.Interval).Mul},
	{"exp", func(z, x, _ *interval.Interval) *interval.Interval { return z.Exp(x) }},
	{"log", func(z, x, _ *interval.Interval) *interval.Interval { return z.Log(x) }},
}

// timing is for one operation. The sum of the results shows that all libraries did the same job.
type timing struct{ nanoseconds, sum float64 }

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: bigfloat PEERS; make bench-bigfloat builds that program and runs both")
	}
	fmt.Println("| Operation | Bits | `interval`, ns | MPFI, ns | Arb, ns | Speed over MPFI | Speed over Arb |")
	fmt.Println("|---|--:|--:|--:|--:|--:|--:|")
	for _, op := range operations {
		for _, bits := range []uint{128, 256, 1024} {
			ours := op.time(bits)
			mpfi, arb, err := op.timePeers(os.Args[1], bits)
			if err != nil {
				log.Fatalf("%s: %v", os.Args[1], err)
			}
			if !(math.Abs(mpfi.sum/ours.sum-1)+math.Abs(arb.sum/ours.sum-1) < 1e-13) {
				log.Fatalf("%s at %d bits: the results differ: %v, MPFI %v, Arb %v", op.name, bits, ours.sum, mpfi.sum, arb.sum)
			}
			fmt.Printf("| %s | %d | %.0f | %.0f | %.0f | %.2fx | %.2fx |\n", op.name, bits,
				ours.nanoseconds, mpfi.nanoseconds, arb.nanoseconds, mpfi.nanoseconds/ours.nanoseconds, arb.nanoseconds/ours.nanoseconds)
		}
	}
}

func (op operation) time(bits uint) timing {
	var x, z [operands + 1]*interval.Interval
	for i := range x {
		x[i], z[i] = interval.New(bits).SetInt64(int64(4*i+2)), interval.New(bits)
		x[i].Sqrt(x[i])
	}
	best := timing{nanoseconds: math.Inf(1)}
	for range batches {
		start, done := time.Now(), 0
		for time.Since(start) < batchTime {
			for range 16 {
				for i := range operands {
					op.apply(z[i], x[i], x[i+1])
				}
				done += operands
			}
		}
		best.nanoseconds = min(best.nanoseconds, float64(time.Since(start))/float64(done))
	}
	for _, result := range z[:operands] {
		value, _ := result.Lo().Float64()
		best.sum += value
	}
	return best
}

func (op operation) timePeers(program string, bits uint) (mpfi, arb timing, err error) {
	output, err := exec.Command(program, op.name, fmt.Sprint(bits), fmt.Sprint(operands), fmt.Sprint(batches), fmt.Sprint(batchTime.Nanoseconds())).Output()
	if err == nil {
		_, err = fmt.Fscan(bytes.NewReader(output), &mpfi.nanoseconds, &mpfi.sum, &arb.nanoseconds, &arb.sum)
	}
	return mpfi, arb, err
}
