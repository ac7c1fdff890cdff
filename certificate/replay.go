package certificate

import (
	"cmp"
	"context"
	"math/big"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/parallel"
	"github.com/minwidth/minwidth/internal/proof/direct"
	"github.com/minwidth/minwidth/taylor"
)

// jobLeaves is the most leaves in a job, so that threads share a model that has many.
const jobLeaves = 64

// Replay confirms what trees show of the excess of a problem, at the points of a box that meet its
// constraints. That the problem is defined there must be shown apart.
type Replay struct {
	Problem *graph.Problem
	// AtMost is the bound to confirm. If it is nil, the problem's goal must hold throughout.
	AtMost   *big.Rat
	Settings []Setting
	// Threads limits the goroutines at work; 0 means one for each core.
	Threads int
	// Float64 is as in [Options].
	Float64 *Floats
	// Done, if set, is raised for each leaf that is confirmed.
	Done *atomic.Int64

	// roundings, if set, are shared with other replays in float64.
	roundings *taylor.Roundings
}

// model is the state that a method gives a cell, made when a leaf first needs it.
type model struct {
	cell    *Cell
	setting int
	// parent is set if the method refines the state of the cell's parent.
	parent *model
	once   sync.Once
	state  []big.Float
	err    error
}

// job asks for the bounds that one model gives on some leaves within its cell.
type job struct {
	// model is nil for leaves that have none above them.
	*model
	leaves []*Cell
	// keeps says that the model, once made, stays in memory for later leaves.
	keeps bool
}

// Check bounds every leaf of a tree on a bounded box. The errors are those of [Sup.Check].
func (r Replay) Check(ctx context.Context, sides []expr.Side, tree Tree) error {
	variables := len(taylor.Varying(sides))
	bytes, err := modelBytes(r.Problem.Graph, r.Settings, variables)
	if err != nil {
		return err
	}
	if variables == 0 || !(&expr.Domain{Sides: sides}).Bounded() {
		return invalid("a tree needs a bounded box that is not a single point")
	}
	if err := tree.Validate(variables, len(r.Settings)); err != nil {
		return err
	}
	if _, err := countLeaves(tree); err != nil {
		return err
	}
	methods := make([]taylor.Method[big.Float], len(r.Settings))
	for i, s := range r.Settings {
		arithmetic := func() taylor.Arithmetic[big.Float] { return taylor.NewBig(s.Precision) }
		if methods[i], err = methodOf(r.Problem, s, arithmetic, nil); err != nil {
			return err
		}
	}
	makers, err := r.batchMakers()
	if err != nil {
		return err
	}
	prover := sync.OnceValue(func() *direct.Prover { return direct.New(r.Problem) })
	threads := cmp.Or(r.Threads, runtime.GOMAXPROCS(0))

	group, ctx := parallel.NewGroup(ctx)
	jobs := make(chan job, threads)
	for range min(threads, copiesOf(bytes)) {
		b := &bounder{
			Replay: r, sides: sides, variables: variables, methods: methods, prover: prover,
			bounders: make([]taylor.Bounder[big.Float], len(methods)),
		}
		group.Go(func() error { return b.work(ctx, jobs, makers) })
	}
	group.Go(func() error {
		defer close(jobs)
		return (&walker{ctx, tree, methods, jobs, copiesOf(bytes)}).walk(nil, nil)
	})
	return group.Wait()
}

// walker turns a tree into jobs.
type walker struct {
	ctx     context.Context
	rest    Tree
	methods []taylor.Method[big.Float]
	jobs    chan<- job
	// room is how many more models may be kept, along a path that can hold thousands.
	room int
}

// walk reads the tree of a cell. The job, which may be nil, is that of the model in force.
func (w *walker) walk(cell *Cell, j *job) error {
	step := w.rest.Next()
	switch step.Op {
	case Split:
		if j != nil && j.cell != cell && w.methods[j.setting].Refines {
			j = &job{model: &model{cell: cell, setting: j.setting, parent: j.model}}
		}
		for _, half := range cell.Halves(step.Index) {
			if err := w.walk(half, j); err != nil {
				return err
			}
		}
		return nil
	case Model:
		j = &job{model: &model{cell: cell, setting: step.Index}}
		if err := w.walk(cell, j); err != nil {
			return err
		}
		if j.keeps {
			w.room++
		}
		return w.send(j)
	case Bounded:
		w.rest.Subtree()
	case Closed, Open, Absent:
	}
	if j == nil {
		return w.send(&job{leaves: []*Cell{cell}})
	}
	if w.methods[j.setting].Refines {
		return w.send(&job{model: j.model, leaves: []*Cell{cell}})
	}
	if j.leaves = append(j.leaves, cell); len(j.leaves) < jobLeaves {
		return nil
	}
	if !j.keeps && w.room > 0 {
		j.keeps, w.room = true, w.room-1
	}
	err := w.send(j)
	if !j.keeps {
		j.model = &model{cell: j.cell, setting: j.setting}
	}
	return err
}

func (w *walker) send(j *job) error {
	select {
	case w.jobs <- *j:
		j.leaves = nil
		return nil
	case <-w.ctx.Done():
		return w.ctx.Err()
	}
}
