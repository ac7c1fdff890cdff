// Package chaintest makes networks of width 1 that the convexity route can certify.
package chaintest

import (
	"context"
	"fmt"
	"math/big"
	"math/rand/v2"
	"strings"

	"github.com/minwidth/minwidth/internal/nettest"
	"github.com/minwidth/minwidth/internal/proof/chain"
	"github.com/minwidth/minwidth/network"
)

// Network reads layers written as "weight bias activation".
func Network(layers ...string) *network.Network {
	var objects []string
	for _, l := range layers {
		f := strings.Fields(l)
		objects = append(objects, fmt.Sprintf(`{"weights": [[%q]], "bias": [%q], "activation": %q}`, f[0], f[1], f[2]))
	}
	text := `{"format": "minwidth-network", "version": 1, "layers": [` + strings.Join(objects, ",") + `]}`
	return nettest.Must(network.ParseJSON([]byte(text)))
}

// Random returns a problem that has kinks of both kinds and repeated knees, and is tilted so that the
// sup falls on peaks, kinks and ends alike.
func Random(r *rand.Rand, depth int) (net *network.Network, target, domain string) {
	drop := big.NewRat(int64(1+r.IntN(20)), 50)
	slope := big.NewRat(int64(1+r.IntN(30)), 20)
	plan := chain.Interpolation{Slope: slope, Drop: drop, Depth: depth, Tol: nettest.Rat("0.1")}
	scales := nettest.Must(plan.Scales(context.Background()))
	layers := []string{"1 0 elu:" + scales[0].RatString()}
	for _, scale := range scales[1:] {
		if r.IntN(depth) == 0 {
			layers = append(layers, fmt.Sprintf("1 0 elu:%d/100", 90+r.IntN(20)))
		}
		if r.IntN(2) == 0 {
			layers = append(layers, fmt.Sprintf("1 %s elu:%s", drop.RatString(), scale.RatString()))
		} else {
			layers = append(layers, fmt.Sprintf("-2 -%s identity", new(big.Rat).Add(drop, drop).RatString()),
				"-1/2 0 selu:3,"+scale.RatString(), "1/3 0 identity")
		}
	}
	offset := new(big.Rat).Mul(drop, big.NewRat(int64(1000*(1-depth)+r.IntN(60)-10), 1000))
	layers = append(layers, "1 "+offset.RatString()+" identity")
	reach, _ := new(big.Rat).Quo(drop, slope).Float64()
	lo := -reach * float64(depth) * (0.3 + 0.75*r.Float64())
	hi := []string{"inf", "1", fmt.Sprintf("%.4f", lo*r.Float64())}[r.IntN(3)]
	return Network(layers...), "leakyrelu:" + slope.RatString(), fmt.Sprintf("%.4f,%s", lo, hi)
}
