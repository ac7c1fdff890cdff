package certificate

import (
	"fmt"
	"math/big"

	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/taylor"
)

// Limits on what a proof may ask of the checker.
const (
	// MaxDepth is the most steps from the root of a tree to a leaf.
	MaxDepth = 100_000
	// MaxSettings is the most settings in a proof, and MaxParts the most parts.
	MaxSettings = 256
	MaxParts    = 256
	// MinPrecision and MaxPrecision are in bits.
	MinPrecision = 53
	MaxPrecision = 4 * interval.MaxPrec
	// MaxModelBytes limits the estimated memory of a proof's models, on one thread.
	MaxModelBytes = 4 << 30
)

// threadBytes is the estimated memory past which a check takes on no further thread.
const threadBytes = 512 << 20

func checkPrecision(prec uint) error {
	if prec < MinPrecision || prec > MaxPrecision {
		return fmt.Errorf("the proof asks for %d bits, outside the limits of %d to %d", prec, MinPrecision, MaxPrecision)
	}
	return nil
}

// modelBytes estimates what the settings' models take on one thread, and refuses settings past
// the limits.
func (p Problem) modelBytes(settings []Setting, variables int) (float64, error) {
	if len(settings) > MaxSettings {
		return 0, fmt.Errorf("the proof has more than the limit of %d settings", MaxSettings)
	}
	// A layer needs a few polynomials for each neuron and each degree, and a node keeps one.
	width, nodes := max(p.Network.Width(), p.Network.Outputs()), len(p.Target.Nodes)
	if p.Domain.Where != nil {
		nodes += len(p.Domain.Where.Nodes)
	}
	bytes := 0.0
	for _, s := range settings {
		if err := checkPrecision(s.Precision); err != nil {
			return 0, err
		}
		if s.Order < 1 || s.Order > taylor.MaxOrder {
			return 0, fmt.Errorf("the proof asks for order %d, outside the limits of 1 to %d", s.Order, taylor.MaxOrder)
		}
		terms, products := binomial(variables, s.Order), binomial(2*variables, s.Order)
		numbers := terms*float64(width*(s.Order+4)+4*nodes) + 4*float64(p.Network.Parameters())
		bytes += numbers*float64(64+s.Precision/8) + 32*products*float64(s.Order) + 4*terms*float64(variables)
	}
	if bytes > MaxModelBytes {
		return 0, fmt.Errorf("the proof's models would take more than the limit of %d GiB", MaxModelBytes>>30)
	}
	return bytes, nil
}

// binomial counts the monomials up to an order, roughly.
func binomial(variables, order int) float64 {
	count, _ := new(big.Int).Binomial(int64(variables+order), int64(order)).Float64()
	return count
}
