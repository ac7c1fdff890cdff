// Package parallel starts every goroutine of the product, so that a panic in any of them is
// reported in one way: see [OnPanic].
package parallel

import (
	"context"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// Go starts a job, and closes the channel when it returns. A job that panics never counts as done.
func Go(job func()) (done <-chan struct{}) {
	returned := make(chan struct{})
	go func() {
		growStack(false)
		guard(job)
		close(returned)
	}()
	return returned
}

// For runs the jobs from 0 to count-1, starting them in order, on up to that many threads.
func For(threads, count int, job func(thread, index int)) {
	var next atomic.Int64
	Threads(min(threads, count), func(thread int) {
		for index := int(next.Add(1)) - 1; index < count; index = int(next.Add(1)) - 1 {
			job(thread, index)
		}
	})
}

// Threads runs work on that many threads at once, and waits for them. Thread 0 is the caller's,
// and always runs.
func Threads(count int, work func(thread int)) {
	var others []<-chan struct{}
	for thread := 1; thread < count; thread++ {
		others = append(others, Go(func() { work(thread) }))
	}
	work(0)
	for _, done := range others {
		<-done
	}
}

// Group is a set of jobs that the first failure ends.
type Group struct{ jobs *errgroup.Group }

// NewGroup returns a group, and a context that ends when one of its jobs fails.
func NewGroup(ctx context.Context) (Group, context.Context) {
	jobs, ctx := errgroup.WithContext(ctx)
	return Group{jobs}, ctx
}

// Go starts a job, and runs it with [Try].
func (g Group) Go(job func() error) { g.jobs.Go(func() error { return Try(job) }) }

// Wait returns the first error, once every job has ended.
func (g Group) Wait() error { return g.jobs.Wait() }

// growStack gives a new goroutine its stack in one step, while there is next to nothing on it. Growing
// by doublings from deep in a job must look up every frame, and so pages in much of the program's tables.
//
//go:noinline
func growStack(touch bool) byte {
	if touch {
		var frame [24 << 10]byte
		return lastOf(frame[:])
	}
	return 0
}

//go:noinline
func lastOf(bytes []byte) byte { return bytes[len(bytes)-1] }
