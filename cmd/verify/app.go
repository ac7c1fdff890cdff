package main

import (
	"runtime/debug"

	"github.com/urfave/cli/v2"
)

// newApp lists the commands. Each has a file of its own, which names its flags and prints
// its answer.
func newApp() *cli.App {
	app := &cli.App{
		Name:      "verify",
		Usage:     "prove bounds on the error of deep narrow neural networks",
		UsageText: "verify COMMAND [FILE] [FLAGS]",
		Version:   version(),
		Description: `Numbers mean exactly what is typed, and every bound is rounded outward.
Exit codes: 0 proved or enclosed, 1 refuted, 2 bad input, 3 undecided.
Run 'verify help COMMAND' for a command's flags.

Example:
  ` + boundExample,
		Commands: []*cli.Command{
			boundCommand(),
			certifyCommand(),
			evalCommand(),
			inspectCommand(),
		},
		HideHelpCommand: true, // arrange turns "help" into --help
		// Conditions such as max(x,y)<=1 hold commas.
		DisableSliceFlagSeparator: true,
		// The library would print errors and exit by itself, with codes that mean verdicts here.
		ExitErrHandler: func(*cli.Context, error) {},
	}
	for _, command := range app.Commands {
		command.HideHelpCommand = true
		command.OnUsageError = func(_ *cli.Context, err error, _ bool) error { return err }
	}
	return app
}

// version is the module version that the Go toolchain stamped on the program.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
