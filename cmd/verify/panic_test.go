package main

import (
	"os"

	"github.com/urfave/cli/v2"

	"github.com/minwidth/minwidth/internal/parallel"
)

// panicking is the program with one more command, "panic WHERE", for testdata/panic.txtar.
func panicking() {
	register(func() *cli.Command { return &cli.Command{Name: "panic", ArgsUsage: "WHERE", Action: panicInWorker} })
	main()
}

func panicInWorker(c *cli.Context) error {
	switch c.Args().First() {
	case "go":
		<-parallel.Go(func() { panic("two\nlines") })
	case "for":
		parallel.For(8, 100, func(int, int) { panic("two\nlines") })
	case "group":
		group, _ := parallel.NewGroup(c.Context)
		group.Go(func() error { panic("two\nlines") })
		_ = group.Wait() // even a lost error must not let a verdict through
	}
	_, err := os.Stdout.WriteString("proved\n")
	return err
}
