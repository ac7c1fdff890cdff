package main

import (
	"runtime/debug"
	"sort"

	"github.com/urfave/cli/v2"
)

// commands makes each command. Every one has a file of its own, which registers it, names
// its flags and prints its answer.
var commands []func() *cli.Command

func register(command func() *cli.Command) { commands = append(commands, command) }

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
		HideHelpCommand: true, // arrange turns "help" into --help
		// Conditions such as max(x,y)<=1 hold commas.
		DisableSliceFlagSeparator: true,
		// The library would print errors and exit by itself, with codes that mean verdicts here.
		ExitErrHandler: func(*cli.Context, error) {},
	}
	for _, newCommand := range commands {
		command := newCommand()
		app.Commands = append(app.Commands, command)
		command.HideHelpCommand = true
		command.OnUsageError = func(_ *cli.Context, err error, _ bool) error { return err }
	}
	sort.Sort(cli.CommandsByName(app.Commands))
	return app
}

// version is the module version that the Go toolchain stamped on the program.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
