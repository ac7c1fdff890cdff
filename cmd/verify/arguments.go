package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
	"github.com/xrash/smetrics"
)

// arrange checks a command line and rewrites it as COMMAND --flag=value... -- FILE...
// Left to itself, urfave/cli ignores flags after a file name and keeps the last of a
// repeated flag; either would prove another claim than the one that was typed.
func arrange(app *cli.App, args []string) ([]string, error) {
	switch {
	case len(args) == 0:
		return nil, fmt.Errorf("no command given; %s", listCommands(app))
	case args[0] == "help" || isFlag(args[0], cli.HelpFlag):
		if len(args) == 1 || args[1] == "help" || isFlag(args[1], cli.HelpFlag) {
			return []string{"--help"}, nil
		}
		args = []string{args[1], "--help"}
	case isFlag(args[0], cli.VersionFlag):
		if len(args) > 1 {
			return nil, fmt.Errorf("unexpected argument %q; --version stands alone", args[1])
		}
		return args, nil
	}
	command := app.Command(args[0])
	if command == nil {
		return nil, unknownCommand(app, args[0])
	}
	return arrangeCommand(command, args[1:])
}

func arrangeCommand(command *cli.Command, args []string) ([]string, error) {
	var flags, files []string
	seen := map[cli.Flag]bool{}
	for len(args) > 0 {
		arg := args[0]
		args = args[1:]
		switch {
		case arg == "--":
			files, args = append(files, args...), nil
		case !looksLikeFlag(arg):
			files = append(files, arg)
		case isFlag(arg, cli.HelpFlag):
			return []string{command.Name, "--help"}, nil
		default:
			name, _, hasValue := strings.Cut(arg, "=")
			flag := findFlag(command, name)
			if flag == nil {
				return nil, unknownFlag(command, name)
			}
			if _, repeatable := flag.(*cli.StringSliceFlag); seen[flag] && !repeatable {
				return nil, fmt.Errorf("--%s is given twice; keep one", strings.Join(flag.Names(), " or --"))
			}
			seen[flag] = true
			if _, isSwitch := flag.(*cli.BoolFlag); !isSwitch && !hasValue {
				// A value may start with one minus, as -9,inf and -x do.
				if len(args) == 0 || strings.HasPrefix(args[0], "--") {
					return nil, fmt.Errorf("%s needs a value; %s", name, seeHelp(command))
				}
				arg, args = arg+"="+args[0], args[1:]
			}
			flags = append(flags, arg)
		}
	}
	if err := checkComplete(command, seen, flags, files); err != nil {
		return nil, err
	}
	return slices.Concat([]string{command.Name}, flags, []string{"--"}, files), nil
}

// checkComplete demands every required flag, and one file for each word of ArgsUsage. A last
// word that ends in "..." takes any more, and one in brackets may be left out.
func checkComplete(command *cli.Command, seen map[cli.Flag]bool, flags, files []string) error {
	wanted := strings.Fields(command.ArgsUsage)
	if len(files) > len(wanted) && !strings.HasSuffix(command.ArgsUsage, "...") {
		return fmt.Errorf("unexpected argument %q; remove it, or quote a value that holds spaces", files[len(wanted)])
	}
	missing := slices.DeleteFunc(wanted[min(len(files), len(wanted)):], func(word string) bool { return word[0] == '[' })
	for _, flag := range command.Flags {
		if isNeeded(flag, flags) && !seen[flag] {
			missing = append(missing, "--"+flag.Names()[0])
		}
	}
	if len(missing) > 0 {
		return fmt.Errorf("missing %s; usage: %s", strings.Join(missing, ", "), command.UsageText)
	}
	return nil
}

// neededFlag is required, unless another flag starts as in unless, such as "rel=".
type neededFlag struct {
	*cli.StringFlag
	unless string
}

func isNeeded(flag cli.Flag, given []string) bool {
	if needed, ok := flag.(*neededFlag); ok {
		return !slices.ContainsFunc(given, func(arg string) bool {
			return strings.HasPrefix(strings.TrimLeft(arg, "-"), needed.unless)
		})
	}
	required, ok := flag.(cli.RequiredFlag)
	return ok && required.IsRequired()
}

// looksLikeFlag tells a flag from a file name or a stray negative number.
func looksLikeFlag(arg string) bool {
	return len(arg) > 1 && arg[0] == '-' && !strings.ContainsAny(arg[1:2], "0123456789.")
}

func isFlag(arg string, flag cli.Flag) bool {
	name, dashed := strings.CutPrefix(arg, "-")
	return dashed && slices.Contains(flag.Names(), strings.TrimPrefix(name, "-"))
}

func findFlag(command *cli.Command, arg string) cli.Flag {
	for _, flag := range command.Flags {
		if isFlag(arg, flag) {
			return flag
		}
	}
	return nil
}

func unknownCommand(app *cli.App, name string) error {
	if looksLikeFlag(name) {
		return fmt.Errorf("the command must come before %s; %s", name, listCommands(app))
	}
	if near, ok := nearest(name, append(commandNames(app), "help")); ok {
		return fmt.Errorf("unknown command %q; did you mean %s?", name, near)
	}
	return fmt.Errorf("unknown command %q; %s", name, listCommands(app))
}

func unknownFlag(command *cli.Command, name string) error {
	names := []string{"help"}
	for _, flag := range command.Flags {
		names = append(names, flag.Names()...)
	}
	if near, ok := nearest(strings.TrimLeft(name, "-"), names); ok {
		return fmt.Errorf("%s has no flag %s; did you mean --%s?", command.Name, name, near)
	}
	return fmt.Errorf("%s has no flag %s; %s", command.Name, name, seeHelp(command))
}

// nearest returns the name that word most resembles, if it is near enough to be a slip.
func nearest(word string, names []string) (best string, ok bool) {
	likeness := 0.79
	for _, name := range names {
		if score := smetrics.JaroWinkler(strings.ToLower(word), name, 0.7, 4); score > likeness {
			best, likeness = name, score
		}
	}
	return best, best != ""
}

func commandNames(app *cli.App) (names []string) {
	for _, command := range app.Commands {
		names = append(names, command.Name)
	}
	return names
}

func listCommands(app *cli.App) string {
	return "the commands are " + strings.Join(commandNames(app), ", ") + " (see 'verify help')"
}

func seeHelp(command *cli.Command) string { return "see 'verify help " + command.Name + "'" }
