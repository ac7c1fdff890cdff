// Package cutoff says why work ended early, and governs the clock's part in that.
package cutoff

import (
	"context"
	"time"
)

type unhurriedKey struct{}

// Unhurried returns a context that ends when ctx does, and under which the clock has no other
// effect: it shows no deadline to plan by, and nothing gives up early. Work that finishes under it
// has the same outcome on a slow or busy machine as on a fast one.
func Unhurried(ctx context.Context) context.Context { return unhurried{ctx} }

type unhurried struct{ context.Context }

func (unhurried) Deadline() (time.Time, bool) { return time.Time{}, false }

func (u unhurried) Value(key any) any {
	if key == (unhurriedKey{}) {
		return true
	}
	return u.Context.Value(key)
}

// IsUnhurried reports whether ctx comes from [Unhurried].
func IsUnhurried(ctx context.Context) bool { return ctx.Value(unhurriedKey{}) != nil }

// Briefly returns a context for a side search that is worth only so much time, unless ctx is
// [Unhurried].
func Briefly(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	if IsUnhurried(ctx) {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, limit)
}

type gracedKey struct{}

// Graced marks work that is given a grace of its own, so that a [Grace] within it is short and the
// two together stay under a second.
func Graced(ctx context.Context) context.Context { return context.WithValue(ctx, gracedKey{}, true) }

// Grace returns a context that ends a second after ctx does, unless that is [Graced]. It is for a
// quick step without which a very short time limit would leave no answer, such as a first bound or
// confirming a witness.
func Grace(ctx context.Context) (context.Context, context.CancelFunc) {
	later, cancel := context.WithCancel(context.WithoutCancel(ctx))
	length := time.Second
	if ctx.Value(gracedKey{}) != nil {
		length /= 10
	}
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(length, cancel) })
	return later, func() { stop(); cancel() }
}
