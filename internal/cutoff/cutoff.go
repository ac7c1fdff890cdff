// Package cutoff deals with work that a time limit or an interruption ends early.
package cutoff

import (
	"context"
	"errors"
	"time"
)

// Reason tells the user why the work ended. The error is a context's; if it is nil, the work
// ended for the other reason given.
func Reason(err error, otherwise string) string {
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return "the time limit was reached"
	case err != nil:
		return "the run was interrupted"
	}
	return otherwise
}

// Grace returns a context that ends a second after ctx does. It is for a quick step without which
// a very short time limit would leave no answer, such as a first bound or confirming a witness.
func Grace(ctx context.Context) (context.Context, context.CancelFunc) {
	later, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(time.Second, cancel) })
	return later, func() { stop(); cancel() }
}
