// Verify proves bounds on the error of deep narrow neural networks.
//
// Usage:
//
//	verify bound --act elu --eps 0.3 --interval -9,inf
//	verify certify NET --target T --domain D [--eps E]
//	verify eval NET --at X1,X2,...
//	verify inspect NET
//
// It exits with 0 when a claim is proved or a value enclosed, 1 when a claim is refuted,
// 2 on bad input and 3 when the work ends undecided. Run "verify help" for the rest.
package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/urfave/cli/v2"

	_ "github.com/minwidth/minwidth/cmd/verify/internal/hugepages" // for its effect on the heap
	"github.com/minwidth/minwidth/internal/parallel"
)

func main() {
	tuneCollector()
	parallel.OnPanic(func(err error) { os.Exit(int(fail(os.Stderr, err))) })
	// A closed pipe must show as a failed write, not end the process without a word.
	signal.Ignore(syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first signal ends the work with true bounds; a second one ends the process.
	context.AfterFunc(ctx, stop)
	os.Exit(int(run(ctx, newApp(), os.Args[1:], os.Stdout, os.Stderr)))
}

// tuneCollector trades memory for time: big-number arithmetic makes much garbage and
// keeps little. The limit holds the process under 1 GiB while the live data allow it.
func tuneCollector() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(400)
	}
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(800 << 20)
	}
}

// run executes one command line. Whatever goes wrong becomes one line on stderr and
// statusError, so that no failure can pass for a verdict.
func run(ctx context.Context, app *cli.App, args []string, stdout, stderr io.Writer) (code status) {
	// The buffer remembers a failed write, so the commands need not check each one.
	out := bufio.NewWriter(stdout)
	app.Writer, app.ErrWriter = out, stderr
	ctx = withFileSet(ctx)
	err := parallel.Try(func() error {
		args, err := arrange(app, args)
		if err != nil {
			return err
		}
		return app.RunContext(ctx, append([]string{app.Name}, args...))
	})
	files := filesOf(ctx)
	if err != nil && !errors.As(err, &code) {
		return fail(stderr, files.escapeNames(err))
	}
	if err := out.Flush(); err != nil {
		return fail(stderr, fmt.Errorf("cannot print the result: %w", err))
	}
	for _, err := range files.failures {
		code = fail(stderr, files.escapeNames(err))
	}
	return code
}

func fail(stderr io.Writer, err error) status {
	fmt.Fprintln(stderr, "verify:", printable(oneLine(err.Error())))
	return statusError
}
