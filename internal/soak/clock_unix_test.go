//go:build unix

package soak

import (
	"syscall"
	"time"
)

// cpuTime is what the process has used, so that a busy machine does the same work as an idle one.
func cpuTime() time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		panic(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
