package main

import (
	"cmp"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/minwidth/minwidth/claims/budget"
	"github.com/minwidth/minwidth/cmd/verify/internal/picture"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/supnorm"
)

// certifyBudget is certify for a budget, or for a target from a file.
func certifyBudget(c *cli.Context) (err error) {
	like := supnorm.Options{Threads: threads(), Float32: c.Bool("float32")}
	if c.IsSet("tol") {
		if like.Tol, err = parseFlag(c, "tol", parseTol); err != nil {
			return err
		}
	}
	var erase func()
	like.Progress, erase = watchProgress(c.App.ErrWriter)
	defer erase()
	options := budget.Like(like)
	path, err := readClaimsRecording(c, &options.Options)
	if err != nil {
		return err
	}
	b, err := readBudget(c)
	if err != nil {
		return err
	}
	problem := supnorm.Problem{}
	if problem.Network, err = readNetwork(c.Context, c.Args().First()); err != nil {
		return err
	}
	if err := problem.Network.Graph().Source.Float32Error(); err != nil && like.Float32 {
		return fmt.Errorf("%s: %w, or leave out --float32", c.Args().First(), err)
	}
	plot, err := readPlot(c, &expr.Domain{Sides: b.Sides()})
	if err != nil {
		return err
	}
	if problem.Target, problem.Domain, err = b.Programs(); err != nil {
		return err
	}

	found, err := b.Certify(c.Context, problem.Network, options)
	if err != nil {
		return err
	}
	asked := askedOf(c, problem.Domain, nil, like.Tol, b)
	asked.target = cmp.Or(asked.target, againstName(c))
	a := newSupAnswer(asked, problem.Network, found)
	a.showWorst(found.WorstOutput, len(found.Outputs))
	if a.Resumed = c.String("resume"); options.Resume != nil {
		a.Method += ", and the resumed certificate's own bounds, not yet checked"
	}
	if options.Shards > 0 {
		a.Shard = fmt.Sprintf("%d/%d", options.Shard, options.Shards)
	}
	if found.Claims != nil {
		a.Certificate = claimsFile(found.Claims).write(c.Context, path)
	}
	plot.comparison(c.Context, picture.Comparison{Problem: problem}, found, a)
	return printAnswer(c, a, statusOf(found.Verdict))
}
