package chain

import (
	"context"
	"runtime"

	"github.com/minwidth/minwidth/internal/parallel"
)

// forEach calls do(0) to do(count-1) on that many threads, or on all cores if threads is 0.
func forEach(ctx context.Context, threads, count int, do func(i int)) error {
	if threads <= 0 {
		threads = runtime.GOMAXPROCS(0)
	}
	parallel.For(threads, count, func(_, i int) {
		if ctx.Err() == nil {
			do(i)
		}
	})
	return ctx.Err()
}
