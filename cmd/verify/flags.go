package main

import (
	"errors"
	"fmt"
	"math/big"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/number"
)

// Every flag is declared as text and parsed here, exactly and with errors that name it.

func jsonFlag() cli.Flag {
	return &cli.BoolFlag{Name: "json", Usage: "print one JSON object", DisableDefaultText: true}
}

func domainFlag(usage string) cli.Flag {
	return &cli.StringFlag{Name: "domain", Aliases: []string{"interval"}, Usage: usage, Required: true}
}

func whereFlag() cli.Flag {
	return &cli.StringSliceFlag{Name: "where", Usage: "keep the points where `C` holds, such as 'x^2+y^2<=1'"}
}

func tolFlag(byDefault string) cli.Flag {
	return &cli.StringFlag{
		Name: "tol", Usage: "relative width `R` of the enclosure", Value: byDefault, DefaultText: byDefault,
	}
}

// parseFlag parses the value of a flag. It returns the zero T for a flag that is absent
// and has no default.
func parseFlag[T any](c *cli.Context, name string, parse func(string) (T, error)) (value T, err error) {
	text := c.String(name)
	if text == "" && !c.IsSet(name) {
		return value, nil
	}
	if value, err = parse(text); err != nil {
		return value, fmt.Errorf("--%s: %w", name, err)
	}
	return value, nil
}

// readDomain parses --domain with its --where conditions.
func readDomain(c *cli.Context) (*expr.Domain, error) {
	return expr.ParseDomain(c.String("domain"), c.StringSlice("where")...)
}

// readTarget parses --target, and returns nil if it is absent.
func readTarget(c *cli.Context, inputs int) (*expr.Program, error) {
	if !c.IsSet("target") {
		return nil, nil
	}
	return expr.ParseTarget(c.String("target"), inputs)
}

func parseEps(text string) (*big.Rat, error) {
	eps, err := number.ParseRat(text)
	if err == nil && eps.Sign() < 0 {
		return nil, errors.New("an error bound cannot be negative; give one such as 0.01")
	}
	return eps, err
}

func parseTol(text string) (*big.Rat, error) {
	tol, err := number.ParseRat(text)
	switch {
	case err != nil:
		return nil, err
	case tol.Sign() <= 0 || tol.Cmp(big.NewRat(1, 1)) >= 0:
		return nil, errors.New("a relative tolerance lies strictly between 0 and 1; give one such as 1e-6")
	case number.ToleranceBits(tol) > interval.MaxPrec:
		return nil, fmt.Errorf("this tolerance needs more than the limit of %d bits; give a larger one", interval.MaxPrec)
	}
	return tol, nil
}

func parseCount(text string) (int, error) {
	count, err := strconv.Atoi(strings.TrimSpace(text))
	if errors.Is(err, strconv.ErrRange) {
		return 0, fmt.Errorf("%s is out of range; give a smaller count", text)
	}
	if err != nil || count < 1 {
		return 0, fmt.Errorf("%q is not a count; give a whole number from 1 up", text)
	}
	return count, nil
}
