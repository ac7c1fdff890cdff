package bisect

import (
	"context"
	"time"
)

// Grace returns a context that ends a second after ctx does. It is for the first bound, which
// is quick and is the whole answer after a very short time limit.
func Grace(ctx context.Context) (context.Context, context.CancelFunc) {
	later, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(time.Second, cancel) })
	return later, func() { stop(); cancel() }
}
