package main

import (
	"strconv"

	"github.com/minwidth/minwidth/supnorm"
)

// status is the exit code. A command that has printed its answer returns one as its error.
type status int

const (
	statusOK        status = 0
	statusRefuted   status = 1
	statusError     status = 2
	statusUndecided status = 3
)

func (s status) Error() string { return "exit status " + strconv.Itoa(int(s)) }

func statusOf(verdict supnorm.Verdict) status {
	switch verdict {
	case supnorm.Proved, supnorm.Enclosed:
		return statusOK
	case supnorm.Refuted:
		return statusRefuted
	case supnorm.Undecided:
	}
	return statusUndecided
}
