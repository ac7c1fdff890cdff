package twin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/taylor"
)

// ErrUnbounded reports a domain with an infinite end.
var ErrUnbounded = errors.New("the domain is unbounded; give a bounded one")

// Prover bounds one distance on cells of one domain. It serves one goroutine.
type Prover[T any] struct {
	twin   *taylor.Twin[T]
	domain *expr.Domain
	batch  int
}

// Distance returns a prover of sup |a - b|, the largest among the outputs, on a bounded
// domain. The networks may differ in shape, but the bound is best when they do not.
func Distance[T any](arithmetic taylor.Arithmetic[T], f, g graph.Function, domain *expr.Domain) (*Prover[T], error) {
	if err := cmp.Or(Comparable(f, g), checkDomain(f, domain)); err != nil {
		return nil, err
	}
	a, b := aligned(f, g)
	return newProver(arithmetic, taylor.NewTwin(arithmetic, a, b, domain.Sides), domain), nil
}

// Float32 returns a prover of how far the network, as the runtime runs it in float32, is from the real
// one, on a bounded domain. Its bound is +Inf unless it also shows that nothing overflows or is NaN.
func Float32[T any](
	arithmetic taylor.Arithmetic[T], f graph.Function, domain *expr.Domain, runtime taylor.Runtime,
) (*Prover[T], error) {
	if err := checkDomain(f, domain); err != nil {
		return nil, err
	}
	net := f.Graph()
	if err := net.Source.Float32Error(); err != nil {
		return nil, err
	}
	return newProver(arithmetic, taylor.NewFloat32Twin(arithmetic, net, domain.Sides, runtime), domain), nil
}

func checkDomain(net graph.Function, domain *expr.Domain) error {
	if err := net.Validate(); err != nil {
		return err
	}
	if len(domain.Sides) != net.Inputs() {
		return fmt.Errorf("the domain has dimension %d, but the network's input has dimension %d", len(domain.Sides), net.Inputs())
	}
	if !domain.Bounded() {
		return ErrUnbounded
	}
	return nil
}

func newProver[T any](arithmetic taylor.Arithmetic[T], twin *taylor.Twin[T], domain *expr.Domain) *Prover[T] {
	const cachedLanes, mostCells = 1 << 15, 64
	_, lanes := twin.Cost()
	block := arithmetic.Block()
	return &Prover[T]{twin, domain, max(min(cachedLanes/lanes, mostCells)/block*block, 1)}
}

// Work is a hint: about how many multiplications one cell takes.
func (p *Prover[T]) Work() int {
	work, _ := p.twin.Cost()
	return work
}

// Batch is a hint: how many cells are bounded together.
func (p *Prover[T]) Batch() int { return p.batch }

// Bound returns a bound for each cell. The only error is that of ctx.
func (p *Prover[T]) Bound(ctx context.Context, cells []taylor.Cell) ([]*big.Float, error) {
	var bounds []*big.Float
	for batch := range slices.Chunk(cells, p.batch) {
		some, err := p.twin.Bound(ctx, batch)
		if err != nil {
			return nil, err
		}
		bounds = append(bounds, some...)
	}
	for i, cell := range cells {
		if p.outside(cell) {
			bounds[i] = new(big.Float)
		}
	}
	return bounds, nil
}

// outside reports whether a constraint surely fails on the whole cell.
func (p *Prover[T]) outside(cell taylor.Cell) bool {
	const prec = 64
	if p.domain.Where == nil {
		return false
	}
	box := make([]*interval.Interval, len(p.domain.Sides))
	for i, side := range p.domain.Sides {
		// The coordinate is low + (high-low)·(1+t)/2, for t in the cell.
		t := interval.New(prec).SetBounds(big.NewFloat(-cell.Radius[i]), big.NewFloat(cell.Radius[i]))
		t.Add(t, interval.New(prec).SetFloat64(cell.Center[i]))
		t.Scale2(t.Add(t, interval.New(prec).SetInt64(1)), -1)
		low, length := side.Lo.Enclose(interval.New(prec)), side.Hi.Enclose(interval.New(prec))
		box[i] = t.Add(low, t.Mul(t, length.Sub(length, low)))
	}
	return slices.ContainsFunc(p.domain.Where.Enclose(box, prec), func(value *interval.Interval) bool {
		return value.Defined() && value.Lo().Sign() > 0
	})
}

// Prove returns the largest bound among the cells of the subdivision.
func (p *Prover[T]) Prove(ctx context.Context, subdivision Subdivision) (*big.Float, error) {
	upper := new(big.Float)
	var pending []taylor.Cell
	flush := func() error {
		bounds, err := p.Bound(ctx, pending)
		upper, pending = slices.MaxFunc(append(bounds, upper), (*big.Float).Cmp), pending[:0]
		return err
	}
	err := subdivision.Walk(len(p.domain.Sides), func(cell taylor.Cell) error {
		if pending = append(pending, cell); len(pending) < p.batch {
			return nil
		}
		return flush()
	})
	if err == nil {
		err = flush()
	}
	if err != nil {
		return nil, err
	}
	return upper, nil
}
