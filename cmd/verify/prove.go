package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/claims"
	"github.com/minwidth/minwidth/claims/spec"
	"github.com/minwidth/minwidth/cmd/verify/internal/picture"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/network"
)

func init() {
	register(proveCommand)
	register(rangeCommand)
}

func proveCommand() *cli.Command {
	return limited(&cli.Command{
		Name:  "prove",
		Usage: "prove or refute claims about networks at every point of a domain",
		UsageText: "verify prove NET --domain D [--where C]... --claim C...\nverify prove FILE.claims\n" +
			"verify prove NET PROPERTY.vnnlib [--results FILE]",
		ArgsUsage: "FILE [PROPERTY]",
		Description: `A claim compares expressions in the inputs, x, y, z or x1..xn, and the outputs,
y1..yk, and may join comparisons by not, and, or and implies. diff(y1,x) is a
derivative. A claims file names its own inputs, networks and tables, and may
ask for ranges too. Each claim gets a verdict, and a false one a witness.
Of a VNN-LIB property, proved is unsat and refuted is sat.

Example:
  ` + networkExample + `
  verify prove net.json --domain -1,1 --claim 'y1 < 2' --claim 'x >= 0.5 implies y1 > 0'`,
		Flags: append(
			claimsFlags(&cli.StringSliceFlag{Name: "claim", Usage: "prove or refute that `C` holds, such as 'y1 > 0'"}),
			resultsFlag(),
		),
		Action: prove,
	})
}

func rangeCommand() *cli.Command {
	return limited(&cli.Command{
		Name:      "range",
		Usage:     "enclose the least and the greatest value of each output, or of expressions",
		UsageText: "verify range NET --domain D [--where C]... [--of E]...\nverify range FILE.claims",
		ArgsUsage: "FILE",
		Description: `Encloses each end of a range to --tol times its length, and gives a point near
it. Expressions are as for 'verify prove'. Of a claims file, it answers only
the range lines.

Example:
  ` + networkExample + `
  verify range net.json --domain -1,1 --of 'y1 - x' --of 'diff(y1,x)'`,
		Flags: claimsFlags(&cli.StringSliceFlag{Name: "of", Usage: "enclose the range of `E`",
			DefaultText: "each output"}),
		Action: prove,
	})
}

func claimsFlags(question cli.Flag) []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "domain", Aliases: []string{"interval"},
			Usage: "the domain `D`, such as '[-1,1]x[0,2]' or disk"},
		whereFlag(), question, tolFlag("1e-3"),
		&cli.BoolFlag{Name: "float32", Usage: "cover the outputs as float32 computes them", DisableDefaultText: true},
		certificateFlag(), resumeFlag(), shardFlag(), plotFlag(), jsonFlag(),
	}
}

func prove(c *cli.Context) (err error) {
	options := claims.Options{Threads: threads(), Float32: c.Bool("float32")}
	if options.Tol, err = parseFlag(c, "tol", parseTol); err != nil {
		return err
	}
	path, err := readClaimsRecording(c, &options)
	if err != nil {
		return err
	}
	resultsPath, err := parseResultsOutput(c)
	if err != nil {
		return err
	}
	asked, err := readSource(c)
	if err != nil {
		return answerDespite(c.Context, resultsPath, err)
	}
	plot, err := readPlot(c, &expr.Domain{Sides: asked.spec.Sides})
	if err != nil {
		return err
	}

	line := newProgressLine(c.App.ErrWriter)
	if line != nil {
		options.Progress = func(p claims.Progress) {
			line.report(fmt.Sprintf("%d of %d searches done  %d boxes", p.Settled, p.Total, p.Boxes))
		}
	}
	result, err := claims.Prove(c.Context, asked.source, asked.spec, options)
	line.erase()
	if errors.Is(err, claims.ErrEmptyDomain) && asked.spec.IsProperty() {
		return answerDespite(c.Context, resultsPath, fmt.Errorf("%s: %w", asked.source.Name, spec.ErrVacuous))
	}
	if err != nil {
		return err
	}
	a := &claimsAnswer{ClaimsReport: result.ClaimsReport, Boxes: result.Boxes, Resumed: c.String("resume")}
	if options.Resume != nil {
		a.Method = "the resumed certificate's own bounds, not yet checked, and Taylor models"
	}
	if options.Shards > 0 {
		a.Shard = fmt.Sprintf("%d/%d", options.Shard, options.Shards)
	}
	if resultsPath != "" {
		a.Results = writeResults(c.Context, resultsPath, resultsOf(c.Context, asked, result))
	}
	if result.Certificate != nil {
		a.Certificate = claimsFile(result.Certificate).write(c.Context, path)
	}
	draw := func() (*picture.Picture, error) { return drawClaims(c.Context, asked.spec, result.Findings), nil }
	plot.write(c.Context, draw, a, "Drawn from samples, which prove nothing.")
	return printAnswer(c, a, statusOf(a.Verdict))
}

// readSource reads a network and the flags or the property about it, or else a claims file.
func readSource(c *cli.Context) (compiledSource, error) {
	path, onlyRanges := c.Args().First(), c.Command.Name == "range"
	isNetwork := isONNX(network.Uncompressed(path)) || hasExtension(network.Uncompressed(path), ".json")
	given := slices.IndexFunc(questionFlags, c.IsSet)
	switch {
	case c.NArg() > 1 || isProperty(path):
		return readProperty(c)
	case hasExtension(path, ".claims") && given >= 0:
		return compiledSource{},
			fmt.Errorf("--%s does not go with a claims file: write it in the file", questionFlags[given])
	case !isNetwork && given < 0:
		return readClaimsFile(c.Context, path, onlyRanges)
	case !c.IsSet("domain"):
		return compiledSource{}, errors.New("missing --domain; " + seeHelp(c.Command))
	case !onlyRanges && !c.IsSet("claim"):
		return compiledSource{}, errors.New("missing --claim; " + seeHelp(c.Command))
	}
	net, err := readNetwork(c.Context, path)
	if err != nil {
		return compiledSource{}, err
	}
	source := &spec.Source{
		Language: spec.Flags, Networks: map[string]graph.Function{spec.Net: net},
		Domain: c.String("domain"), Where: c.StringSlice("where"), Claims: c.StringSlice("claim"),
		Ranges: c.StringSlice("of"),
	}
	if onlyRanges && source.Ranges == nil {
		for k := range net.Outputs() {
			source.Ranges = append(source.Ranges, spec.OutputName(k))
		}
	}
	return inTime(c.Context, "the claims", func() (compiledSource, error) {
		s, err := source.Compile(context.WithoutCancel(c.Context), nil)
		return compiledSource{source, s}, err
	})
}

// questionFlags say on the command line what a claims file says itself.
var questionFlags = []string{"domain", "where", "claim", "of"}

// readClaimsRecording reads --certificate, --resume and --shard, and returns the path to write, if any.
func readClaimsRecording(c *cli.Context, options *claims.Options) (path string, err error) {
	shard, err := parseFlag(c, "shard", parseShard)
	if err != nil {
		return "", err
	}
	options.Shard, options.Shards = shard.Index, shard.Count
	readEarlier := func(path string) (*certificate.Claims, error) {
		return readInTime(c.Context, readUncheckedClaims, path)
	}
	if options.Resume, err = parseFlag(c, "resume", readEarlier); err != nil {
		return "", err
	}
	if path, err = parseCertificateOutput(c); err != nil || path == "" {
		return "", err
	}
	options.Record = true
	options.Save = func(partial *certificate.Claims) { claimsFile(partial).writeDraft(c, path) }
	return path, nil
}

func readUncheckedClaims(path string) (*certificate.Claims, error) {
	return readUncheckedAs(path, (*certificate.File).Claims)
}

func claimsFile(c *certificate.Claims) certificateFile {
	unfinished := !c.Finished() || len(c.Proof.Work.Present) < c.Proof.Work.Shards
	return certificateFile{kind: certificate.KindClaims, claim: c.Claim, proof: c.Proof, unfinished: unfinished}
}

// drawClaims puts first the claims that fail, and then the ranges.
func drawClaims(ctx context.Context, s *spec.Spec, found *certificate.Findings) *picture.Picture {
	var failing, ranges, others []picture.Quantity
	for i, claim := range s.Claims {
		q := picture.Quantity{Name: claim.Text, Problem: s.ClaimProblem(i), IsClaim: true,
			Least: found.Claims[i].Witness}
		if q.Least != nil {
			failing = append(failing, q)
		} else {
			others = append(others, q)
		}
	}
	for i, of := range s.Ranges {
		ends := found.Ranges[i]
		ranges = append(ranges, picture.Quantity{
			Name: of.Text, Problem: s.RangeProblem(i, spec.Max), Least: ends[spec.Min].Witness,
			Greatest: ends[spec.Max].Witness,
		})
	}
	return picture.Quantities(s.Inputs, slices.Concat(failing, ranges, others), ctx.Done())
}
