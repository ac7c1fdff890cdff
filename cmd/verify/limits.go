package main

import (
	"context"
	"fmt"
	"runtime"
	"strings"
	"time"

	"github.com/urfave/cli/v2"
)

// limited gives a command --timeout and --threads. Its action finds the deadline in its
// context and the thread count in GOMAXPROCS, which binds the garbage collector too.
func limited(command *cli.Command) *cli.Command {
	command.Flags = append(command.Flags,
		&cli.StringFlag{Name: "timeout", Usage: "stop undecided after `TIME`, such as 30s or 2h", Value: "10m", DefaultText: "10m"},
		&cli.StringFlag{Name: "threads", Usage: "use at most `N` threads", DefaultText: "all cores"},
	)
	action := command.Action
	command.Action = func(c *cli.Context) error {
		timeout, err := parseFlag(c, "timeout", parseTimeout)
		if err != nil {
			return err
		}
		count, err := parseFlag(c, "threads", parseCount)
		if err != nil {
			return err
		}
		if 0 < count && count < threads() {
			runtime.GOMAXPROCS(count)
		}
		var cancel context.CancelFunc
		c.Context, cancel = context.WithTimeout(c.Context, timeout)
		defer cancel()
		return undecidedIfUnread(c, action(c))
	}
	return command
}

func threads() int { return runtime.GOMAXPROCS(0) }

func parseTimeout(text string) (time.Duration, error) {
	timeout, err := time.ParseDuration(strings.ToLower(strings.ReplaceAll(text, " ", "")))
	if err != nil || timeout <= 0 {
		return 0, fmt.Errorf("%q is not a time limit; give a positive number with a unit, such as 30s, 5m or 2h", text)
	}
	return timeout, nil
}
