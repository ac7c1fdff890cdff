package main

import (
	"errors"
	"fmt"
	"math"

	"github.com/urfave/cli/v2"

	"github.com/minwidth/minwidth/certificate/crossing"
	"github.com/minwidth/minwidth/cmd/verify/internal/picture"
	"github.com/minwidth/minwidth/counterexample"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/number"
	"github.com/minwidth/minwidth/supnorm"
)

func init() { register(lemma11Command) }

func lemma11Command() *cli.Command {
	return limited(&cli.Command{
		Name:      "lemma11",
		Usage:     "prove that a map crosses itself, so that no narrow network gets close to it",
		UsageText: "verify lemma11 [--m M] [--n N] [--net NET]\nverify lemma11 --target T --domain D [--where C]... [--width W] [--net NET]",
		Description: `Proves a margin: no injective map is closer than that to the target, and so
neither is a network of width N or less with an injective activation. The
target is the paper's g, or your own map from M inputs to N outputs, where
M < N <= 2M. A map from the plane to the plane has margins at widths 2 and 3.

Example:
  verify lemma11 --m 2 --n 3
  verify lemma11 --target 'sin(2*x);sin(x)' --domain -1,4
  verify lemma11 --target rot:2 --domain disk --width 3`,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "m", Usage: "give g `M` inputs", DefaultText: "1"},
			&cli.StringFlag{Name: "n", Usage: "keep `N` outputs of g", DefaultText: "2M"},
			&cli.StringFlag{Name: "target", Usage: "your own map `T`: expressions joined by ';'"},
			&cli.StringFlag{Name: "domain", Aliases: []string{"interval"}, Usage: "its domain `D`, such as -1,4 or '[-2,2]^2' or disk"},
			whereFlag(),
			&cli.StringFlag{Name: "width", Usage: "rule out networks of width `W` for your map", DefaultText: "its outputs"},
			&cli.StringFlag{Name: "net", Usage: "also enclose two inputs that the network `NET` sends to one point"},
			certificateFlag(),
			plotFlag(),
			jsonFlag(),
		},
		Action: lemma11,
	})
}

type lemma11Answer struct {
	Verdict supnorm.Verdict `json:"verdict"`
	Margin  string          `json:"margin"`
	Inputs  int             `json:"inputs"`
	Outputs int             `json:"outputs"`
	Width   int             `json:"width"`
	Target  string          `json:"target"`
	Domain  string          `json:"domain"`
	*paperFacts
	Crossing    *crossingBoxes `json:"crossing,omitempty"`
	Collision   *crossingBoxes `json:"collision,omitempty"`
	Reason      string         `json:"reason,omitempty"`
	Certificate string         `json:"certificate,omitempty"`

	// collision is nil unless a network was given.
	obstruction, collision *counterexample.Obstruction
	drawn                  picture.Crossing
}

// paperFacts are the part of an answer that only the paper's g has.
type paperFacts struct {
	M        string `json:"M"`
	PaperEps string `json:"paper_eps"`
	Sharp    bool   `json:"sharp"` // proved to be the least distance

	result *counterexample.PaperResult
}

// crossingBoxes are where a proof looks: two boxes or, in a map of the plane, loops or chords.
type crossingBoxes struct {
	First   crossing.Box     `json:"first,omitempty"`
	Second  crossing.Box     `json:"second,omitempty"`
	Loops   []crossing.Loop  `json:"loops,omitempty"`
	Chords  *crossing.Chords `json:"chords,omitempty"`
	Method  crossing.Method  `json:"method"`
	Winding int              `json:"winding,omitempty"`
}

func boxesOf(o *counterexample.Obstruction) *crossingBoxes {
	if o.Margin == nil {
		return nil
	}
	return newCrossingBoxes(o.Claim, o.Proof)
}

// newCrossingBoxes keeps only the parts of a proof that its method reads.
func newCrossingBoxes(claim crossing.Claim, proof crossing.Proof) *crossingBoxes {
	boxes := &crossingBoxes{First: claim.First, Second: claim.Second, Method: proof.Method}
	switch proof.Method {
	case crossing.ByWinding:
		boxes.Winding = proof.Winding
	case crossing.ByLoops:
		boxes.Loops = proof.Loops
	case crossing.ByChords:
		boxes.Chords = proof.Chords
	case crossing.ByMiranda, crossing.ByProduct:
	}
	return boxes
}

func lemma11(c *cli.Context) (err error) {
	certificatePath, err := parseOutput(c, "certificate")
	if err != nil {
		return err
	}
	plot, err := readPlot(c, nil)
	if err != nil {
		return err
	}
	net, err := parseChain(c, "net")
	if err != nil {
		return err
	}
	obstruct := obstructPaper
	if c.IsSet("target") || c.IsSet("domain") || c.IsSet("where") || c.IsSet("width") {
		obstruct = obstructTarget
	}
	a, err := obstruct(c)
	if err != nil {
		return err
	}
	a.Crossing, a.Reason = boxesOf(a.obstruction), a.obstruction.Reason
	if net != nil {
		if err := a.collide(c, net); err != nil {
			return err
		}
	}
	a.Verdict = a.obstruction.Verdict(a.collision)
	if certificatePath != "" {
		file := crossingFile(question{target: a.Target, domain: a.Domain}, a.obstruction, a.collision)
		// A search that ran to its end would fail on this problem every time.
		file.unfinished = a.Verdict == supnorm.Undecided && c.Err() != nil
		a.Certificate = file.write(c.Context, certificatePath)
	}
	a.drawn.Obstruction, a.drawn.Network, a.drawn.Collision = a.obstruction, net, a.collision
	plot.crossing(c.Context, a.drawn, a, a.Target)
	return printAnswer(c, a, statusOf(a.Verdict))
}

func obstructPaper(c *cli.Context) (*lemma11Answer, error) {
	m, err := parseFlag(c, "m", parseCount)
	if err != nil {
		return nil, err
	}
	n, err := parseFlag(c, "n", parseCount)
	if err != nil {
		return nil, err
	}
	if m = max(m, 1); n == 0 {
		n = m + min(m, math.MaxInt-m)
	}
	result, err := counterexample.Paper(m, n)
	if err != nil {
		return nil, err
	}
	target := "the paper's g"
	if n-m < m {
		target = fmt.Sprintf("the first %d outputs of g", n)
	}
	return &lemma11Answer{
		Margin: result.Margin.RatString(), Inputs: m, Outputs: n, Width: n, Target: target, Domain: power("[0,1]", m),
		paperFacts:  &paperFacts{result.M.RatString(), result.Eps.RatString(), n-m == m, result},
		obstruction: &result.Obstruction,
	}, nil
}

func obstructTarget(c *cli.Context) (*lemma11Answer, error) {
	if c.IsSet("m") || c.IsSet("n") {
		return nil, errors.New("--m and --n size the paper's g, and --target and --domain give your own map, with --width; drop one pair")
	}
	if !c.IsSet("target") || !c.IsSet("domain") {
		return nil, errors.New("your own map needs both --target and --domain, such as --target 'sin(2*x);sin(x)' --domain -1,4")
	}
	domain, err := readDomain(c)
	if err != nil {
		return nil, err
	}
	target, err := readTarget(c, len(domain.Sides))
	if err != nil {
		return nil, err
	}
	if err := counterexample.CheckShape(target.Inputs, len(target.Outputs)); err != nil {
		return nil, err
	}
	if c.IsSet("net") && target.Inputs == len(target.Outputs) {
		return nil, errors.New("--net encloses a collision only where outputs outnumber inputs; drop it for a map of the plane")
	}
	a := &lemma11Answer{Margin: "0", Inputs: target.Inputs, Outputs: len(target.Outputs), Target: oneLine(c.String("target")), Domain: domain.String()}
	if err := checkPlotDomain(c, domain); err != nil {
		return nil, err
	}
	a.drawn.Target, a.drawn.Domain = target, domain
	width, err := parseFlag(c, "width", parseCount)
	if err != nil {
		return nil, err
	}
	a.Width = max(width, a.Outputs)
	options := counterexample.Options{Width: a.Width}
	if a.obstruction, err = counterexample.MarginFor(c.Context, target, domain, options); err != nil {
		return nil, err
	}
	if a.obstruction.Margin != nil {
		a.Margin = number.FormatDecimal(a.obstruction.Margin)
	}
	return a, nil
}

func (a *lemma11Answer) collide(c *cli.Context, net *network.Network) error {
	if net.Inputs() != a.Inputs || net.Outputs() != a.Outputs {
		return fmt.Errorf("the network maps R^%d to R^%d and the target R^%d to R^%d; give a network of the target's shape",
			net.Inputs(), net.Outputs(), a.Inputs, a.Outputs)
	}
	domain, err := expr.ParseDomain(a.Domain)
	if err != nil {
		return err
	}
	if a.collision, err = counterexample.Collision(c.Context, net, domain, a.obstruction); err != nil {
		return err
	}
	if a.Collision = boxesOf(a.collision); a.Collision == nil && a.Reason == "" {
		a.Reason = "for the network, " + a.collision.Reason
	}
	return nil
}
