//go:build !unix

package soak

import "time"

var started = time.Now()

// cpuTime is the time on the wall here.
func cpuTime() time.Duration { return time.Since(started) }
