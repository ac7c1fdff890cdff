package certificate

import (
	"fmt"
	"math"
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/certificate/composed"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/taylor"
)

// Limits on what a proof may ask of the checker.
const (
	// MaxDepth is the most steps from the root of a tree to a leaf.
	MaxDepth = 100_000
	// MaxCellSteps is the most characters in the cells of a bound that goes layer by layer.
	MaxCellSteps = 1 << 24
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

var errModelsTooLarge = fmt.Errorf("the proof's models would take more than the limit of %d GiB", MaxModelBytes>>30)

// copiesOf returns how many things of that size a check holds at once.
func copiesOf(bytes float64) int { return 1 + int(threadBytes/(bytes+1)) }

func (c *checker) threadsFor(bytes float64) int { return min(c.threads, copiesOf(bytes)) }

// floatBytes is the size of a big float.
func floatBytes(prec uint) float64 { return float64(64 + prec/8) }

func checkPrecision(prec uint) error {
	if prec < MinPrecision || prec > MaxPrecision {
		return fmt.Errorf("the proof asks for %d bits, outside the limits of %d to %d", prec, MinPrecision, MaxPrecision)
	}
	return nil
}

// modelBytes estimates what the settings' models take on one thread, and refuses settings past
// the limits.
func modelBytes(g *graph.Graph, settings []Setting, variables int) (float64, error) {
	if len(settings) > MaxSettings {
		return 0, fmt.Errorf("the proof has more than the limit of %d settings", MaxSettings)
	}
	// A layer needs a few polynomials for each neuron and each degree, and an entry keeps one while it is needed.
	width, held, mostHeld, lastUses := 0, 0, 0, g.LastUses()
	for id := 1; id < len(g.Nodes); id++ {
		n := &g.Nodes[id]
		width, held = max(width, n.Size), held+n.Size
		mostHeld = max(mostHeld, held)
		for _, operand := range slices.Compact(slices.Sorted(slices.Values(n.Operands))) {
			if operand > 0 && lastUses[operand] == graph.ID(id) {
				held -= g.Nodes[operand].Size
			}
		}
	}
	bytes := 0.0
	for _, s := range settings {
		if err := checkPrecision(s.Precision); err != nil {
			return 0, err
		}
		if !s.isByModels() {
			s.Order = 1 // other methods hold linear forms
		}
		if s.Order < 1 || s.Order > taylor.MaxOrder {
			return 0, fmt.Errorf("the proof asks for order %d, outside the limits of 1 to %d", s.Order, taylor.MaxOrder)
		}
		terms, products := binomial(variables, s.Order), binomial(2*variables, s.Order)
		numbers := terms*float64(width*(s.Order+4)+2*mostHeld) + 4*float64(g.Parameters())
		bytes += numbers*floatBytes(s.Precision) + 32*products*float64(s.Order) + 4*terms*float64(variables)
	}
	if bytes > MaxModelBytes {
		return 0, errModelsTooLarge
	}
	return bytes, nil
}

// twinBytes estimates what a bound between two networks takes on one thread, and refuses it past
// the limit.
func twinBytes(f, g graph.Function) (float64, error) {
	// Each weight is kept with its twin and their difference, each with a radius. A neuron's forms
	// have a term for each input, and for up to mostTerms of the neurons before it.
	const perWeight, perTerm, mostTerms, mostInLayer = 6, 8, 2048, 1 << 22
	a, b := f.Graph(), g.Graph()
	inputs, weights := float64(a.Inputs()), float64(max(a.Parameters(), b.Parameters()))
	widthA, neuronsA := heldAtOnce(a)
	widthB, neuronsB := heldAtOnce(b)
	width, neurons := max(widthA, widthB), max(neuronsA, neuronsB)
	if a != b && !taylor.Alike(a, b) { // padded to one shape, or side by side
		weights = max(2*weights, min(width*(inputs+neurons), network.MaxWeights))
	}
	layers := math.Ceil(width / float64(max(a.Width(), b.Width(), a.Outputs())))
	terms := width*inputs + min(width*min(neurons, mostTerms), layers*mostInLayer)
	bytes := (perWeight*weights + perTerm*terms) * floatBytes(layerBits)
	if bytes > MaxModelBytes {
		return 0, errModelsTooLarge
	}
	return bytes, nil
}

// heldAtOnce counts the most entries that wait to be read, apart from the inputs, and all the entries.
func heldAtOnce(g *graph.Graph) (most, total float64) {
	held, freed := 0.0, make([]float64, len(g.Nodes)+1)
	for id, last := range g.LastUses()[1:] {
		size := float64(g.Nodes[id+1].Size)
		held += size - freed[id+1]
		freed[last] += size
		most, total = max(most, held), total+size
	}
	return most, total
}

// checkLayout refuses a layout whose zonotopes and weights are past the limit.
func checkLayout(claim composed.Claim, layout *composed.Proof) error {
	// An interval has two ends, and a neuron has a zonotope for its value and one for its difference.
	width := float64(max(claim.New.Width(), claim.New.Outputs()))
	intervals := 2*width*float64(claim.New.Inputs()+min(layout.Generators, composed.MaxGenerators)) + float64(claim.Old.Parameters())
	if 2*intervals*floatBytes(min(layout.Precision, interval.MaxPrec)) > MaxModelBytes {
		return errModelsTooLarge
	}
	if layout.Spare != nil {
		return checkLayout(claim, &layout.Spare.First)
	}
	return nil
}

// binomial counts the monomials up to an order, roughly.
func binomial(variables, order int) float64 {
	count, _ := new(big.Int).Binomial(int64(variables+order), int64(order)).Float64()
	return count
}
