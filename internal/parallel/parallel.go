// Package parallel spreads numbered jobs over threads.
package parallel

import (
	"sync"
	"sync/atomic"
)

// For runs the jobs from 0 to count-1, starting them in order, on up to that many threads.
func For(threads, count int, job func(thread, index int)) {
	var next atomic.Int64
	work := func(thread int) {
		for index := int(next.Add(1)) - 1; index < count; index = int(next.Add(1)) - 1 {
			job(thread, index)
		}
	}
	var others sync.WaitGroup
	for thread := 1; thread < min(threads, count); thread++ {
		others.Go(func() { work(thread) })
	}
	work(0)
	others.Wait()
}
