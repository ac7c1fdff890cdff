package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/urfave/cli/v2"
)

func init() { register(completionCommand) }

func completionCommand() *cli.Command {
	return &cli.Command{
		Name:      "completion",
		Usage:     "print a script that completes commands and flags in bash, zsh or fish",
		UsageText: "verify completion bash|zsh|fish",
		ArgsUsage: "SHELL",
		Description: `Load the script from the shell's start-up file: source <(verify completion bash)
in bash, the same in zsh after compinit, and verify completion fish | source in fish.

Example:
  verify completion bash`,
		Action: completion,
	}
}

func completion(c *cli.Context) error {
	switch shell := c.Args().First(); strings.ToLower(shell) {
	case "zsh":
		fmt.Fprintln(c.App.Writer, "autoload -U +X bashcompinit && bashcompinit")
		fallthrough
	case "bash":
		writeBashCompletion(c.App.Writer, c.App)
		return nil
	case "fish":
		script, err := c.App.ToFishCompletion()
		fmt.Fprint(c.App.Writer, script)
		return err
	default:
		return fmt.Errorf("no completion for %q; give bash, zsh or fish", shell)
	}
}

// writeBashCompletion offers commands first, then flags after a dash, and otherwise files.
func writeBashCompletion(w io.Writer, app *cli.App) {
	commands := strings.Join(commandNames(app), " ")
	fmt.Fprintf(w, `_verify() {
	local word=${COMP_WORDS[COMP_CWORD]} choices=
	case $COMP_CWORD,${COMP_WORDS[1]},$word in
	1,*) choices='%s help --version' ;;
	2,help,*) choices='%[1]s' ;;
`, commands)
	for _, command := range app.Commands {
		var flags []string
		for _, flag := range command.Flags {
			for _, name := range flag.Names() {
				if len(name) > 1 || flag != cli.HelpFlag {
					flags = append(flags, "--"+name)
				}
			}
		}
		fmt.Fprintf(w, "\t*,%s,-*) choices='%s' ;;\n", command.Name, strings.Join(flags, " "))
	}
	fmt.Fprint(w, `	esac
	COMPREPLY=($(compgen -W "$choices" -- "$word"))
}
complete -o default -F _verify verify
`)
}
