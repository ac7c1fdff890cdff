package composed

import (
	"math/big"
	"strings"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/number"
)

// MaxGenerators limits [Proof.Generators].
const MaxGenerators = 1024

// Claim says that Lower ≤ sup over Domain of the largest |New - Old| among the outputs ≤ Upper.
// The constraints of the domain matter only to the witness.
type Claim struct {
	Old, New *network.Network
	Domain   *expr.Domain
	Upper    *big.Rat
	// Lower may be nil. If it is positive, the distance at Witness is at least that.
	Lower   *big.Rat
	Witness []expr.Const
}

// Proof lays the new network over the old one. It is plain data, meant for encoding/json.
type Proof struct {
	// Precision is that of the intervals, in bits.
	Precision uint `json:"precision"`
	// Generators is how many generators a zonotope keeps from earlier layers.
	Generators int `json:"generators"`
	// Blocks has one entry for each layer of the old network, scaling layers included, but
	// none for its closing affine map.
	Blocks []Block `json:"blocks"`
	// Spare, if set, leads to the network that the blocks take for the old one. They may be left out
	// if that is the new one.
	Spare *Spare `json:"spare,omitempty"`
}

// Block is a run of layers of the new network, of which all but the first are diagonal.
type Block struct {
	Layers int `json:"layers"`
	// Parts holds each neuron once. Those past the old layer's size stand for zero padding.
	Parts []Part `json:"parts"`
}

// Part is a set of neurons with the same old activation and the same chain.
type Part struct {
	Neurons []int `json:"neurons"`
	// Entry takes the old neuron's input to that of the block's first activation, and Exit
	// takes the output of its last activation to the old neuron's output.
	Entry Map `json:"entry"`
	Exit  Map `json:"exit"`
	// Line, if set, is compared with both the chain and the old activation.
	Line *Map `json:"line,omitempty"`
	// Series says that the chain is one for package chain, as in Appendix B.3.
	Series bool `json:"series,omitempty"`
}

// Map is x ↦ Scale·x + Shift. Its numbers are never changed.
type Map struct{ Scale, Shift *big.Rat }

// Identity returns x ↦ x.
func Identity() Map { return Map{big.NewRat(1, 1), new(big.Rat)} }

// After returns x ↦ m(inner(x)).
func (m Map) After(inner Map) Map {
	shift := new(big.Rat).Mul(m.Scale, inner.Shift)
	return Map{new(big.Rat).Mul(m.Scale, inner.Scale), shift.Add(shift, m.Shift)}
}

// Inverse needs a Scale other than 0.
func (m Map) Inverse() Map {
	scale := new(big.Rat).Inv(m.Scale)
	shift := new(big.Rat).Mul(scale, m.Shift)
	return Map{scale, shift.Neg(shift)}
}

// Equal reports whether the maps are the same.
func (m Map) Equal(n Map) bool { return m.Scale.Cmp(n.Scale) == 0 && m.Shift.Cmp(n.Shift) == 0 }

// MarshalText writes "scale,shift", exactly.
func (m Map) MarshalText() ([]byte, error) {
	return []byte(number.FormatRat(m.Scale) + "," + number.FormatRat(m.Shift)), nil
}

// UnmarshalText reads "scale,shift".
func (m *Map) UnmarshalText(text []byte) (err error) {
	scale, shift, _ := strings.Cut(string(text), ",")
	if m.Scale, err = number.ParseRat(scale); err == nil {
		m.Shift, err = number.ParseRat(shift)
	}
	return err
}

func (m Map) isComplete() bool { return m.Scale != nil && m.Shift != nil }

// Enclose returns a new enclosure of m on x.
func (m Map) Enclose(x *interval.Interval) *interval.Interval {
	z := interval.New(x.Prec()).SetRat(m.Scale)
	return z.Add(z.Mul(z, x), interval.New(x.Prec()).SetRat(m.Shift))
}
