//go:build unix

package main

import (
	"bufio"
	"fmt"
	"math"
	"math/rand/v2"
)

// shape is that of a random network with two inputs and one output.
type shape struct {
	width, depth int
	activation   string
	// shift is added to every weight.
	shift float64
}

var networks = map[string]shape{
	"depth-10k.json":   {3, 10_000, "elu", 0},
	"depth-100k.json":  {3, 100_000, "elu", 0},
	"depth-over.json":  {1, 100_001, "elu", 0},
	"tanh-32.json":     {32, 2, "tanh", 0},
	"tanh-128.json":    {128, 4, "tanh", 0},
	"relu-128.json":    {128, 4, "relu", 0},
	"weights-1m.json":  {500, 5, "tanh", 0},
	"shifted-1m.json":  {500, 5, "tanh", 1e-6},
	"weights-10m.json": {500, 40, "tanh", 0},
	"weights-11m.json": {500, 45, "tanh", 0},
}

func (s shape) write(w *bufio.Writer) {
	rng := rand.New(rand.NewPCG(1, 2))
	list := func(n int, item func(i int)) {
		for i := range n {
			fmt.Fprint(w, "[,"[min(i, 1):][:1])
			item(i)
		}
		fmt.Fprint(w, "]")
	}
	fmt.Fprint(w, `{"format": "minwidth-network", "version": 1, "layers": `)
	list(s.depth+1, func(layer int) {
		inputs, outputs, activation := s.width, s.width, s.activation
		if layer == 0 {
			inputs = 2
		}
		if layer == s.depth {
			outputs, activation = 1, "identity"
		}
		// Deep layers stay near the identity, so that the signal neither dies nor explodes.
		diagonal, spread := 0.0, 1.7/math.Sqrt(float64(inputs))
		if s.depth > 100 && inputs == outputs {
			diagonal, spread = 1, 1/float64(s.depth)
		}
		fmt.Fprint(w, `{"weights": `)
		list(outputs, func(i int) {
			list(inputs, func(j int) {
				weight := s.shift + spread*(2*rng.Float64()-1)
				if i == j {
					weight += diagonal
				}
				fmt.Fprintf(w, "%.6g", weight)
			})
		})
		fmt.Fprint(w, `, "bias": `)
		list(outputs, func(int) { fmt.Fprintf(w, "%.6g", (2*rng.Float64()-1)/float64(s.depth)) })
		fmt.Fprintf(w, `, "activation": %q}`, activation)
	})
	fmt.Fprintln(w, "}")
}
