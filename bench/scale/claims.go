//go:build unix

package main

import (
	"bufio"
	"fmt"
	"math"
)

// texts has the small files, the claims files and the tables, each with what writes it.
var texts = map[string]func(w *bufio.Writer){
	"zero.json":          text(zero),
	"claims-1000.claims": lines(small, 1000, "claim f(x, y) + %[1]d*x/1000 < 3", ""),
	"claims-over.claims": lines(small, 1001, "claim f(x, y) + %[1]d*x/1000 < 3", ""),
	"ranges-1000.claims": lines(small, 1000, "range f(x, y) + %[1]d*x/1000", ""),
	"loop-20.claims":     lines(small+"a0 = x\n", 20, "a%[2]d = 0.9*a%[1]d + 0.1*f(a%[1]d, y)", "range a20"),
	"text-over.claims":   lines(small, 100_000, "# line %[1]d", "range x"),
	"calls-over.claims":  lines(inputs+`network f = "weights-1m.json"`+"\n", 50, "range f(x + %[1]d, y)", ""),
	"table-100.claims":   tableClaims("table-100.csv"),
	"table-1000.claims":  tableClaims("table-1000.csv"),
	"table-over.claims":  tableClaims("table-over.csv"),
	"table-100.csv":      table(100),
	"table-1000.csv":     table(1000),
	"table-over.csv":     table(1025),
}

const (
	inputs = "input x, y in [-1, 1]\n"
	small  = inputs + `network f = "tanh-32.json"` + "\n"
)

// lines repeats a line between a head and a tail. Its format is given its number from 0, and the next.
func lines(head string, count int, format, tail string) func(w *bufio.Writer) {
	return func(w *bufio.Writer) {
		fmt.Fprint(w, head)
		for i := range count {
			fmt.Fprintf(w, format+"\n", i, i+1)
		}
		fmt.Fprintln(w, tail)
	}
}

func text(whole string) func(w *bufio.Writer) { return lines(whole, 0, "", "") }

func tableClaims(path string) func(w *bufio.Writer) {
	return text(fmt.Sprintf("%stable t = %q\nrange t(x, y) - x*y", inputs, path))
}

// table has so many lines on [-1,1] for each argument.
func table(size int) func(w *bufio.Writer) {
	line := func(i int) float64 { return 2*float64(i)/float64(size-1) - 1 }
	return func(w *bufio.Writer) {
		for j := range size {
			fmt.Fprintf(w, ",%.5f", line(j))
		}
		for i := range size {
			fmt.Fprintf(w, "\n%.5f", line(i))
			for j := range size {
				fmt.Fprintf(w, ",%.4f", math.Sin(3*line(i))*math.Cos(2*line(j)))
			}
		}
	}
}
