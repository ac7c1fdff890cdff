package chain

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// forEach calls do(0) to do(count-1) on that many threads, or on all cores if threads is 0.
func forEach(ctx context.Context, threads, count int, do func(i int)) error {
	if threads <= 0 {
		threads = runtime.GOMAXPROCS(0)
	}
	var next atomic.Int64
	work := func() {
		for i := int(next.Add(1)) - 1; i < count && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
			do(i)
		}
	}
	var group sync.WaitGroup
	for range min(threads, count) - 1 {
		group.Go(work)
	}
	work()
	group.Wait()
	return ctx.Err()
}
