// Package cover proves a statement about a region by cutting it into cells on which it is plain.
//
// It is the one subdivision that the checkers trust. It works breadth first and keeps no bounds, so
// that a cell which can never be closed does not hide a failure elsewhere.
package cover

import "context"

// Batches refines cells, up to size at a time, until none is left, and then returns none. The function
// refine returns parts that cover whatever it could not prove of its cells, and whether to give up.
//
// If it gives up, if limit cells have been refined or if ctx ends, the cells that are still open are
// returned, the coarsest first.
func Batches[C any](ctx context.Context, whole C, limit, size int, refine func([]C) (parts []C, stop bool)) []C {
	open := []C{whole}
	for done := 0; len(open) > 0 && done < limit && ctx.Err() == nil; {
		count := min(len(open), size)
		parts, stop := refine(open[:count])
		if stop && len(parts) == 0 {
			return open
		}
		clear(open[:count])
		open, done = append(open[count:], parts...), done+count
		if stop {
			break
		}
	}
	return open
}
