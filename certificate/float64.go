package certificate

import (
	"context"
	"math/big"

	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/taylor"
)

const (
	// The settings that were made for float64, and for pairs of them, have up to these bits.
	singleSettingBits, pairSettingBits = 64, 112
	// A batch takes the same memory in both.
	singleLanes, pairLanes = 32, 16
)

// Floats are the arithmetics of float64 in which a check may try cells before big floats. A leaf that
// they do not confirm goes to big floats, so they can make a check quicker but not make it fail.
type Floats struct {
	single  func() taylor.Arithmetic[float64]
	inPairs func(*graph.Problem, Setting) (batchMaker, error)
}

// NewFloats takes the constructors of an arithmetic of float64, and of one of pairs of them.
func NewFloats[Pair any](single func() taylor.Arithmetic[float64], pairs func() taylor.Arithmetic[Pair]) *Floats {
	return &Floats{single, func(p *graph.Problem, s Setting) (batchMaker, error) {
		return batchMakerOf(p, s, pairs, pairLanes, nil)
	}}
}

// batch gathers the jobs of one setting on one goroutine, and does them many at a time.
type batch interface {
	add(ctx context.Context, j job) error
	finish(ctx context.Context) error
}

type batchMaker func(*bounder) batch

// batchMakers has an entry for each setting, which is nil if that needs big floats.
func (r Replay) batchMakers() (makers []batchMaker, err error) {
	makers = make([]batchMaker, len(r.Settings))
	for i, s := range r.Settings {
		switch {
		case r.Float64 == nil:
		case s.Precision <= singleSettingBits:
			makers[i], err = batchMakerOf(r.Problem, s, r.Float64.single, singleLanes, r.roundings)
		case s.Precision <= pairSettingBits:
			makers[i], err = r.Float64.inPairs(r.Problem, s)
		}
		if err != nil {
			return nil, err
		}
	}
	return makers, nil
}

func batchMakerOf[T any](
	p *graph.Problem, s Setting, newArithmetic func() taylor.Arithmetic[T], lanes int, roundings *taylor.Roundings,
) (batchMaker, error) {
	method, err := methodOf(p, s, newArithmetic, roundings)
	if err != nil || method.Refines {
		return nil, err
	}
	return func(b *bounder) batch {
		arithmetic := newArithmetic()
		return &floatBatch[T]{big: b, arithmetic: arithmetic, bounder: method.New(arithmetic, b.sides), lanes: lanes}
	}, nil
}

// work does all the jobs, in batches where a setting has a maker.
func (b *bounder) work(ctx context.Context, jobs <-chan job, makers []batchMaker) error {
	batches := make([]batch, len(makers))
	for j := range jobs {
		do := b.do
		if j.model != nil && makers[j.setting] != nil && len(j.leaves) > 0 {
			if batches[j.setting] == nil {
				batches[j.setting] = makers[j.setting](b)
			}
			do = batches[j.setting].add
		}
		if err := do(ctx, j); err != nil {
			return err
		}
	}
	for _, batch := range batches {
		if batch == nil {
			continue
		}
		if err := batch.finish(ctx); err != nil {
			return err
		}
	}
	return nil
}

// floatBatch is the batch of one arithmetic.
type floatBatch[T any] struct {
	big        *bounder
	arithmetic taylor.Arithmetic[T]
	bounder    taylor.Bounder[T]
	lanes      int
	// Each of the jobs needs its model, and each of the parts has its model's state.
	jobs   []job
	parts  []job
	states [][]T
}

func (f *floatBatch[T]) add(ctx context.Context, j job) error {
	if f.jobs = append(f.jobs, j); len(f.jobs) < f.lanes {
		return nil
	}
	return f.boundModels(ctx)
}

func (f *floatBatch[T]) finish(ctx context.Context) error {
	if err := f.boundModels(ctx); err != nil {
		return err
	}
	return f.boundParts(ctx)
}

// boundModels makes the waiting models, and queues the leaves that are only parts of their cells.
func (f *floatBatch[T]) boundModels(ctx context.Context) error {
	jobs := f.jobs
	f.jobs = nil
	closed, fits := f.closed(jobs, func(j job) *Cell { return j.cell }, nil)
	// The states must be copied before the bounder is used again.
	states := make([][]T, len(jobs))
	for i, j := range jobs {
		if fits[i] && !closed[i] && j.leaves[0] != j.cell {
			states[i] = f.bounder.State(i)
		}
	}
	for i, j := range jobs {
		if states[i] == nil {
			if err := f.settle(ctx, j, closed[i]); err != nil {
				return err
			}
			continue
		}
		for k := range j.leaves {
			f.parts = append(f.parts, job{model: j.model, leaves: j.leaves[k : k+1]})
			if f.states = append(f.states, states[i]); len(f.parts) < f.lanes {
				continue
			}
			if err := f.boundParts(ctx); err != nil {
				return err
			}
		}
	}
	return ctx.Err()
}

func (f *floatBatch[T]) boundParts(ctx context.Context) error {
	closed, _ := f.closed(f.parts, func(j job) *Cell { return j.leaves[0] }, f.states)
	for i, part := range f.parts {
		if err := f.settle(ctx, part, closed[i]); err != nil {
			return err
		}
	}
	f.parts, f.states = f.parts[:0], f.states[:0]
	return nil
}

// settle counts a job's leaves if they are closed, and otherwise does it in big floats.
func (f *floatBatch[T]) settle(ctx context.Context, j job, closed bool) error {
	if !closed {
		return f.big.do(ctx, j)
	}
	if f.big.Done != nil {
		f.big.Done.Add(int64(len(j.leaves)))
	}
	return nil
}

// closed bounds one cell of each job. A cell that the arithmetic cannot hold exactly is not closed.
func (f *floatBatch[T]) closed(jobs []job, cellOf func(job) *Cell, states [][]T) (closed, fits []bool) {
	if len(jobs) == 0 {
		return nil, nil
	}
	a, n := f.arithmetic, f.big.variables
	lanes := (len(jobs) + a.Block() - 1) / a.Block() * a.Block()
	place, fits := make([]T, 2*n*lanes), make([]bool, lanes)
	for lane := range lanes {
		box, bits := cellOf(jobs[min(lane, len(jobs)-1)]).Within(nil, n)
		fits[lane] = bits < a.Precision()
		for i, x := range box {
			a.SetBig(&place[i*lanes+lane], x)
		}
		if states != nil && lane >= len(states) {
			states = append(states, states[0])
		}
	}
	bounds := f.bounder.Bound(taylor.Cells[T]{Lanes: lanes, Center: place[:n*lanes], Radius: place[n*lanes:]}, states)
	closed = make([]bool, len(jobs))
	for i := range closed {
		var excess *big.Float
		if bounds.Excess != nil {
			excess = a.Big(&bounds.Excess[i])
		}
		closed[i] = fits[i] && f.big.closesBy(excess, a.Big(&bounds.Upper[i]))
	}
	return closed, fits
}
