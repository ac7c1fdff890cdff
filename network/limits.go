package network

import (
	"fmt"

	"github.com/minwidth/minwidth/graph"
)

// Limits on a network that is any graph. [MaxWeights] counts its weights that are not zero.
const (
	MaxNodes   = 2*MaxDepth + 2
	MaxEntries = 3 * MaxWeights // in the vectors of all nodes together
)

var (
	errTooManyNodes   = fmt.Errorf("the network exceeds the limit of %d nodes; use a shallower one", MaxNodes)
	errTooManyEntries = fmt.Errorf("the network exceeds the limit of %d vector entries; use a smaller one", MaxEntries)
)

// Tally counts a graph against the limits while it is being read.
type Tally struct{ Nodes, Entries, Weights int }

// Add counts a node.
func (t *Tally) Add(n *graph.Node) error {
	if t.Nodes++; t.Nodes > MaxNodes {
		return errTooManyNodes
	}
	if n.Kind == graph.Affine && !n.Scaling {
		t.Weights += n.Matrix.NonZeros()
	}
	if n.Table != nil {
		t.Weights += len(n.Table.Entries())
	}
	if err := t.RoomFor(0); err != nil {
		return err
	}
	return t.AddEntries(n.Size)
}

// AddEntries counts inputs or outputs.
func (t *Tally) AddEntries(entries int) error {
	if t.Entries += entries; t.Entries > MaxEntries {
		return errTooManyEntries
	}
	return nil
}

// RoomFor returns an error unless that many more weights fit.
func (t *Tally) RoomFor(weights int) error {
	if weights > MaxWeights-t.Weights {
		return errTooManyWeights
	}
	return nil
}

func checkLimits(g *graph.Graph) error {
	t := Tally{Entries: g.Inputs()}
	for id := 1; id < len(g.Nodes); id++ {
		if err := t.Add(&g.Nodes[id]); err != nil {
			return err
		}
	}
	return t.AddEntries(g.Outputs())
}
