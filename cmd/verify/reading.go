package main

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/urfave/cli/v2"

	"github.com/minwidth/minwidth/internal/cutoff"
	"github.com/minwidth/minwidth/internal/parallel"
	"github.com/minwidth/minwidth/supnorm"
)

var errStillReading = errors.New("interrupted, or out of time, while reading")

// readInTime makes a file an input, and reads it [inTime].
func readInTime[T any](ctx context.Context, read func(string) (T, error), path string) (T, error) {
	if err := filesOf(ctx).addInputs(path); err != nil {
		return *new(T), err
	}
	return inTime(ctx, path, func() (T, error) { return read(path) })
}

// inTime gives up a moment after ctx ends, since what is read may be huge, or a pipe that stays
// silent. The moment lets a small file be read, so that the command gives its own answer.
func inTime[T any](ctx context.Context, name string, read func() (T, error)) (T, error) {
	ctx, cancel := cutoff.Grace(ctx)
	defer cancel()
	var value, none T
	var err error
	select {
	case <-parallel.Go(func() { value, err = read() }):
		return value, err
	case <-ctx.Done():
		return none, fmt.Errorf("%w %s", errStillReading, name)
	}
}

// unreadAnswer has the bounds that are true of any error.
type unreadAnswer struct {
	Verdict supnorm.Verdict `json:"verdict"`
	enclosure
	Reason string `json:"reason"`
}

func (a unreadAnswer) writeText(w io.Writer) {
	fmt.Fprintf(w, "%s: %s\n", a.Verdict, printable(a.Reason))
}

// undecidedIfUnread turns the error of [readInTime] into a verdict, as the input is not at fault.
func undecidedIfUnread(c *cli.Context, err error) error {
	if !errors.Is(err, errStillReading) {
		return err
	}
	return printAnswer(c, unreadAnswer{supnorm.Undecided, enclosure{Lower: "0", Upper: "inf"}, err.Error()}, statusUndecided)
}
