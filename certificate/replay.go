package certificate

import (
	"context"
	"math/big"
	"sync"

	"github.com/minwidth/minwidth/internal/parallel"
	"github.com/minwidth/minwidth/taylor"
)

// jobLeaves is the most leaves in a job, so that threads share a model that has many.
const jobLeaves = 64

// model is a Taylor model of a cell, made when a leaf first needs it.
type model struct {
	cell    *Cell
	setting int
	once    sync.Once
	made    taylor.Models[big.Float]
	err     error
}

// job asks for the bounds that one model gives on some leaves within its cell.
type job struct {
	*model
	leaves []*Cell
	// keeps says that the model, once made, stays in memory for later leaves.
	keeps bool
}

// replay bounds every leaf of a valid tree, none of which is open.
func (c *checker) replay(ctx context.Context, piece Piece) error {
	variables := len(taylor.Varying(piece.Sides))
	bytes, err := c.modelBytes(c.proof.Settings, variables)
	if err != nil {
		return err
	}
	compiled := make([]func() *taylor.Problem[big.Float], len(c.proof.Settings))
	for i, s := range c.proof.Settings {
		compiled[i] = sync.OnceValue(func() *taylor.Problem[big.Float] {
			return taylor.Compile(taylor.NewBig(s.Precision), c.Objective())
		})
	}

	group, ctx := parallel.NewGroup(ctx)
	jobs := make(chan job, c.threads)
	for range c.threadsFor(bytes) {
		b := &bounder{
			checker: c, sides: piece.Sides, variables: variables, compiled: compiled,
			enclosers: make([]*taylor.Encloser[big.Float], len(compiled)),
		}
		group.Go(func() error {
			for j := range jobs {
				if err := b.do(ctx, j); err != nil {
					return err
				}
			}
			return nil
		})
	}
	group.Go(func() error {
		defer close(jobs)
		return (&walker{ctx, piece.Tree, jobs, copiesOf(bytes)}).walk(nil, nil)
	})
	return group.Wait()
}

// walker turns a tree into jobs.
type walker struct {
	ctx  context.Context
	rest Tree
	jobs chan<- job
	// room is how many more models may be kept, along a path that can hold thousands.
	room int
}

// walk reads the tree of a cell. The job, which may be nil, is that of the model in force.
func (w *walker) walk(cell *Cell, j *job) error {
	step := w.rest.Next()
	switch step.Op {
	case Split:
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
		return invalid("a leaf has no model above it, so nothing bounds it")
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
