package parallel

import (
	"fmt"
	"sync"
)

// fatal is nil unless the program has called [OnPanic].
var fatal func(error)

// OnPanic has exit called for the first panic in any job. It must end the process: a job that
// died may hold a lock or a part of a proof, so those who wait for it can neither go on nor give
// a verdict. Call OnPanic before any job starts.
func OnPanic(exit func(error)) {
	var first sync.Once
	fatal = func(err error) { first.Do(func() { exit(err) }) }
}

// Try runs a job on the caller's goroutine. A panic goes to [OnPanic] or, in a program that has
// not called that, becomes the error.
func Try(job func() error) (err error) {
	defer func() {
		cause := recover()
		if cause == nil {
			return
		}
		err = fmt.Errorf("internal error: %v; please report it with the input that caused it", cause)
		if fatal != nil {
			fatal(err)
		}
	}()
	return job()
}

// guard runs a job that has no way to fail. Without [OnPanic], a panic takes its usual course.
func guard(job func()) {
	if fatal == nil {
		job()
		return
	}
	_ = Try(func() error { job(); return nil }) // fatal does not return
}
