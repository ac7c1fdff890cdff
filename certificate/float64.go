package certificate

import (
	"context"
	"math"
	"math/big"

	"github.com/minwidth/minwidth/taylor"
)

const (
	// A setting of up to floatSettingBits was made for float64, which holds a cell of floatCellBits.
	floatSettingBits, floatCellBits = 64, 52
	floatLanes                      = 32
)

// floatBounder does jobs in batches of float64, on one goroutine. A leaf that this does not confirm
// goes to big floats, so the arithmetic can make a check quicker but not make it fail.
type floatBounder struct {
	*bounder
	arithmetic taylor.Arithmetic[float64]
	// limit is the greatest bound that confirms a leaf.
	limit float64
	// batches has an entry for each setting, which is nil if that needs big floats.
	batches []*floatBatch
}

// floatBatch has the work that waits for one setting's bounder.
type floatBatch struct {
	taylor.Bounder[float64]
	// Each of the jobs needs its model, and each of the parts has its model's state.
	jobs   []job
	parts  []job
	states [][]float64
}

// floatMethods returns the methods of the settings that were made for float64, and zero for the others.
func (r Replay) floatMethods() ([]taylor.Method[float64], error) {
	methods := make([]taylor.Method[float64], len(r.Settings))
	for i, s := range r.Settings {
		if r.Float64 != nil && s.Precision <= floatSettingBits {
			var err error
			if methods[i], err = methodOf(r.Problem, s, r.Float64, r.roundings); err != nil {
				return nil, err
			}
		}
	}
	return methods, nil
}

func newFloatBounder(b *bounder, methods []taylor.Method[float64]) *floatBounder {
	f := &floatBounder{bounder: b, limit: -math.SmallestNonzeroFloat64, batches: make([]*floatBatch, len(methods))}
	if b.AtMost != nil {
		f.limit, _ = b.AtMost.Float64()
		if math.IsInf(f.limit, 1) || !atMost(big.NewFloat(f.limit), b.AtMost) {
			f.limit = math.Nextafter(f.limit, math.Inf(-1))
		}
	}
	for i, method := range methods {
		if method.New != nil && !method.Refines {
			if f.arithmetic == nil {
				f.arithmetic = b.Float64()
			}
			f.batches[i] = &floatBatch{Bounder: method.New(f.arithmetic, b.sides)}
		}
	}
	return f
}

// work does all the jobs.
func (f *floatBounder) work(ctx context.Context, jobs <-chan job) error {
	for j := range jobs {
		if err := f.add(ctx, j); err != nil {
			return err
		}
	}
	for _, batch := range f.batches {
		if batch == nil {
			continue
		}
		if err := f.boundModels(ctx, batch); err != nil {
			return err
		}
		if err := f.boundParts(ctx, batch); err != nil {
			return err
		}
	}
	return nil
}

func (f *floatBounder) add(ctx context.Context, j job) error {
	if j.model == nil || f.batches[j.setting] == nil || len(j.leaves) == 0 {
		return f.do(ctx, j)
	}
	batch := f.batches[j.setting]
	if batch.jobs = append(batch.jobs, j); len(batch.jobs) < floatLanes {
		return nil
	}
	return f.boundModels(ctx, batch)
}

// boundModels makes the waiting models, and queues the leaves that are only parts of their cells.
func (f *floatBounder) boundModels(ctx context.Context, batch *floatBatch) error {
	jobs := batch.jobs
	batch.jobs = nil
	closed, fits := f.closed(batch, jobs, func(j job) *Cell { return j.cell }, nil)
	// The states must be copied before the bounder is used again.
	states := make([][]float64, len(jobs))
	for i, j := range jobs {
		if fits[i] && !closed[i] && j.leaves[0] != j.cell {
			states[i] = batch.State(i)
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
			batch.parts = append(batch.parts, job{model: j.model, leaves: j.leaves[k : k+1]})
			if batch.states = append(batch.states, states[i]); len(batch.parts) < floatLanes {
				continue
			}
			if err := f.boundParts(ctx, batch); err != nil {
				return err
			}
		}
	}
	return ctx.Err()
}

func (f *floatBounder) boundParts(ctx context.Context, batch *floatBatch) error {
	closed, _ := f.closed(batch, batch.parts, func(j job) *Cell { return j.leaves[0] }, batch.states)
	for i, part := range batch.parts {
		if err := f.settle(ctx, part, closed[i]); err != nil {
			return err
		}
	}
	batch.parts, batch.states = batch.parts[:0], batch.states[:0]
	return nil
}

// settle counts a job's leaves if float64 has confirmed them, and otherwise does it in big floats.
func (f *floatBounder) settle(ctx context.Context, j job, closed bool) error {
	if !closed {
		return f.do(ctx, j)
	}
	if f.Done != nil {
		f.Done.Add(int64(len(j.leaves)))
	}
	return nil
}

// closed bounds one cell of each job. A cell that float64 cannot hold exactly is not closed.
func (f *floatBounder) closed(batch *floatBatch, jobs []job, cellOf func(job) *Cell, states [][]float64) (closed, fits []bool) {
	if len(jobs) == 0 {
		return nil, nil
	}
	block, n := f.arithmetic.Block(), f.variables
	lanes := (len(jobs) + block - 1) / block * block
	place, fits := make([]float64, 2*n*lanes), make([]bool, lanes)
	for lane := range lanes {
		fits[lane] = cellOf(jobs[min(lane, len(jobs)-1)]).inFloat64(place[lane:], lanes, n)
		if states != nil && lane >= len(states) {
			states = append(states, states[0])
		}
	}
	bounds := batch.Bound(taylor.Cells[float64]{Lanes: lanes, Center: place[:n*lanes], Radius: place[n*lanes:]}, states)
	closed = make([]bool, len(jobs))
	for i := range closed {
		outside := bounds.Excess != nil && isFinite(bounds.Excess[i]) && bounds.Excess[i] > 0
		closed[i] = fits[i] && (outside || isFinite(bounds.Upper[i]) && bounds.Upper[i] <= f.limit)
	}
	return closed, fits
}

func isFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// inFloat64 sets every stride-th number of place to the cell's centres and then its radii, and
// reports whether they are exact.
func (c *Cell) inFloat64(place []float64, stride, variables int) (exact bool) {
	for v := range variables {
		place[v*stride], place[(variables+v)*stride] = 0, 1
	}
	// Each halving maps its half's coordinates into its parent's, by t ↦ (t ± 1)/2.
	exact = true
	for ; c != nil; c = c.parent {
		center, radius := &place[c.variable*stride], &place[(variables+c.variable)*stride]
		side := -1.0
		if c.upper {
			side = 1
		}
		*center, *radius = (*center+side)/2, *radius/2
		exact = exact && *radius >= 1.0/(1<<floatCellBits)
	}
	return exact
}
