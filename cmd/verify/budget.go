package main

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/minwidth/minwidth/claims/budget"
	"github.com/minwidth/minwidth/claims/spec"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/number"
)

const targetUsage = "the function `T`: an activation, rot:K, expressions joined by ';', or @FILE for a claims file"

// targetDomainFlag is --domain for a command whose target may be a file, which then gives the domain.
func targetDomainFlag(usage string) cli.Flag {
	return &neededFlag{&cli.StringFlag{Name: "domain", Aliases: []string{"interval"}, Usage: usage}, "target=@"}
}

func relFlag() cli.Flag {
	return &cli.StringFlag{
		Name: "rel", Usage: "allow a further error of `R` times the target; 'R1;R2' gives one for each output",
	}
}

// asksForBudget reports whether the flags ask for more than one eps on a typed target.
func asksForBudget(c *cli.Context) bool {
	return c.IsSet("rel") || strings.Contains(c.String("eps"), ";") || strings.HasPrefix(c.String("target"), "@")
}

// aim is what a network is to be built for. A budget takes the place of eps.
type aim struct {
	target *expr.Program
	domain *expr.Domain
	eps    *big.Rat
	budget *budget.Budget
}

func readAim(c *cli.Context) (a aim, err error) {
	if asksForBudget(c) {
		if a.budget, err = readBudget(c); err == nil {
			a.target, a.domain, err = a.budget.Programs()
		}
		return a, err
	}
	if a.eps, err = parseFlag(c, "eps", parseEps); err != nil {
		return a, err
	}
	if a.domain, err = readDomain(c); err != nil {
		return a, err
	}
	a.target, err = readTarget(c, len(a.domain.Sides))
	return a, err
}

// readBudget reads --eps and --rel, and the target with its domain.
func readBudget(c *cli.Context) (b *budget.Budget, err error) {
	asked := new(spec.Budget)
	if asked.Eps, err = parseFlag(c, "eps", parseLimits); err != nil {
		return nil, err
	}
	if asked.Rel, err = parseFlag(c, "rel", parseLimits); err != nil {
		return nil, err
	}
	if path, isFile := strings.CutPrefix(c.String("target"), "@"); isFile {
		return readTargetFile(c, path, asked)
	}
	domain, err := readDomain(c)
	if err != nil {
		return nil, err
	}
	if _, err := readTarget(c, len(domain.Sides)); err != nil {
		return nil, err
	}
	asked.Target = c.String("target")
	source := spec.Source{Language: spec.Flags, Domain: domain.String(), Budget: asked}
	if c.IsSet("against") {
		against, err := parseNetwork(c, "against")
		if err != nil {
			return nil, err
		}
		source.Networks = map[string]graph.Function{spec.Against: against}
	}
	return budget.New(context.WithoutCancel(c.Context), source, nil)
}

func readTargetFile(c *cli.Context, path string, asked *spec.Budget) (*budget.Budget, error) {
	if path == "" {
		return nil, errors.New("--target: @ needs the name of a claims file, as in @drag.claims")
	}
	for _, flag := range []string{"domain", "where"} {
		if c.IsSet(flag) {
			return nil, fmt.Errorf("--%s does not go with a target from a file: write it in the file", flag)
		}
	}
	return readInTime(c.Context, func(path string) (*budget.Budget, error) {
		source, err := readClaimsText(path)
		if err != nil {
			return nil, err
		}
		source.Budget = asked
		return budget.New(context.WithoutCancel(c.Context), *source, namedFiles{c.Context, filepath.Dir(path)})
	}, path)
}

// parseLimits reads numbers joined by ";", and spells each in one way.
func parseLimits(text string) (limits []string, err error) {
	for part := range strings.SplitSeq(text, ";") {
		limit, err := parseEps(part)
		if err != nil {
			return nil, err
		}
		limits = append(limits, number.FormatDecimal(limit))
	}
	return limits, nil
}

// askedOf returns the question of a command whose flags have been read. The budget may be nil.
func askedOf(c *cli.Context, domain *expr.Domain, eps, tol *big.Rat, b *budget.Budget) question {
	q := question{target: c.String("target"), eps: eps, tol: tol, budget: b}
	path, isFile := strings.CutPrefix(q.target, "@")
	if !isFile {
		q.domain = domain.String()
		return q
	}
	if q.domain = (&expr.Domain{Sides: domain.Sides}).String(); domain.Where != nil {
		q.domain += " where " + printable(path) + " says"
	}
	return q
}
