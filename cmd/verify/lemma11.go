package main

import (
	"errors"
	"fmt"
	"io"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/minwidth/minwidth/certificate/crossing"
	"github.com/minwidth/minwidth/counterexample"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/internal/picture"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/number"
	"github.com/minwidth/minwidth/supnorm"
)

var _ = register(lemma11Command)

func lemma11Command() *cli.Command {
	return limited(&cli.Command{
		Name:      "lemma11",
		Usage:     "prove that a map crosses itself, so that no narrow network gets close to it",
		UsageText: "verify lemma11 [--m M] [--n N] [--net NET]\nverify lemma11 --target T --domain D [--where C]... [--net NET]",
		Description: `Proves a margin: no injective map is closer than that to the target, and so
neither is a network of width N or less with an injective activation. The
target is the paper's g, or your own map from M inputs to N outputs, where
M < N <= 2M.

Example:
  verify lemma11 --m 2 --n 3
  verify lemma11 --target 'sin(2*x);sin(x)' --domain -1,4`,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "m", Usage: "give g `M` inputs", DefaultText: "1"},
			&cli.StringFlag{Name: "n", Usage: "keep `N` outputs of g", DefaultText: "2M"},
			&cli.StringFlag{Name: "target", Usage: "your own map `T`: expressions joined by ';'"},
			&cli.StringFlag{Name: "domain", Aliases: []string{"interval"}, Usage: "its domain `D`, such as -1,4 or '[-2,2]^2' or disk"},
			whereFlag(),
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

type crossingBoxes struct {
	First   crossing.Box    `json:"first"`
	Second  crossing.Box    `json:"second"`
	Method  crossing.Method `json:"method"`
	Winding int             `json:"winding,omitempty"`
}

func boxesOf(o *counterexample.Obstruction) *crossingBoxes {
	if o.Margin == nil {
		return nil
	}
	return &crossingBoxes{o.Claim.First, o.Claim.Second, o.Proof.Method, o.Proof.Winding}
}

func lemma11(c *cli.Context) (err error) {
	certificatePath, err := readCertificatePath(c)
	if err != nil {
		return err
	}
	plot, err := readPlot(c, nil)
	if err != nil {
		return err
	}
	var net *network.Network
	if c.IsSet("net") {
		if net, err = readInTime(c.Context, readNetwork, c.String("net")); err != nil {
			return err
		}
	}
	obstruct := obstructPaper
	if c.IsSet("target") || c.IsSet("domain") || c.IsSet("where") {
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
	if a.Verdict = supnorm.Proved; a.Reason != "" {
		a.Verdict = supnorm.Undecided
	}
	if a.Certificate = certificatePath; certificatePath != "" {
		if err := writeCrossing(certificatePath, question{target: a.Target, domain: a.Domain}, a.obstruction, a.collision); err != nil {
			return err
		}
	}
	a.drawn.Obstruction, a.drawn.Network, a.drawn.Collision = a.obstruction, net, a.collision
	if err := plot.crossing(a.drawn, a, a.Target); err != nil {
		return err
	}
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
		Margin: result.Margin.RatString(), Inputs: m, Outputs: n, Target: target, Domain: power("[0,1]", m),
		paperFacts:  &paperFacts{result.M.RatString(), result.Eps.RatString(), n-m == m, result},
		obstruction: &result.Obstruction,
	}, nil
}

func obstructTarget(c *cli.Context) (*lemma11Answer, error) {
	if c.IsSet("m") || c.IsSet("n") {
		return nil, errors.New("--m and --n size the paper's g, and --target and --domain give your own map; drop one pair")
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
	a := &lemma11Answer{Margin: "0", Inputs: target.Inputs, Outputs: len(target.Outputs), Target: oneLine(c.String("target")), Domain: domain.String()}
	if _, err := readPlot(c, domain); err != nil {
		return nil, err
	}
	a.drawn.Target, a.drawn.Domain = target, domain
	if a.obstruction, err = counterexample.Margin(c.Context, target, domain); err != nil {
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

func (a *lemma11Answer) writeText(w io.Writer) {
	switch {
	case a.Crossing == nil:
		fmt.Fprintf(w, "%s: whether injective maps get arbitrarily close to the target on %s\n", a.Verdict, a.Domain)
	case a.Verdict == supnorm.Proved:
		fmt.Fprintf(w, "%s: no injective map is closer than %s to the target on %s\n", a.Verdict, a.Margin, a.Domain)
	default:
		fmt.Fprintf(w, "%s: whether the network sends two inputs in %s to one point\n", a.Verdict, a.Domain)
	}
	writeRow(w, "target", fmt.Sprintf("%s, from R^%d to R^%d", a.Target, a.Inputs, a.Outputs))
	if a.paperFacts != nil {
		a.writePaper(w)
	} else if a.Crossing != nil {
		a.writeCrossing(w)
	}
	if a.Collision != nil {
		writeRow(w, "collision", "network(s) = network(t) for some")
		a.Collision.write(w)
	}
	writeRow(w, "certificate", a.Certificate)
	writeRow(w, "stopped", a.Reason)
	if a.Crossing != nil {
		fmt.Fprintf(w, "No network of width %d or less with an injective activation gets closer than %s, at any depth.\n", a.Outputs, a.Margin)
	}
}

func (a *lemma11Answer) writeCrossing(w io.Writer) {
	near := roughly(a.obstruction.Near)
	writeRow(w, "crossing", "near s = "+near[0]+" and t = "+near[1])
	writeRow(w, "margin", a.Margin+" in the sup norm: any closer map f has f(s) = f(t) for some")
	a.Crossing.write(w)
	method := "Poincaré-Miranda, after a linear change of coordinates"
	if a.Crossing.Method == crossing.ByWinding {
		method = fmt.Sprintf("T(s)-T(t) has winding number %d round the edge of that box", a.Crossing.Winding)
	}
	writeRow(w, "method", method)
}

func (a *lemma11Answer) writePaper(w io.Writer) {
	r := a.result
	arcs := describeBox(a.Crossing.First) + " ∪ " + describeBox(a.Crossing.Second)
	if a.Inputs > 1 {
		arcs = power("("+arcs+")", a.Inputs)
	}
	writeRow(w, "(1) holds", "g maps exactly "+arcs+" into the closed unit cube")
	for k, product := range r.Products {
		writeRow(w, fmt.Sprintf("(%d) holds", k+2), "every product is at most "+product.RatString())
	}
	writeRow(w, "paper", fmt.Sprintf("M = %s, and Appendix B.1 covers distances below eps = %s", a.M, a.PaperEps))
	writeRow(w, "margin", a.Margin+" in the sup norm: the signs of (6) survive any smaller change")
	if !a.Sharp {
		writeRow(w, "sharp", "checked only when n = 2m")
		return
	}
	var vertices, times []string
	for i, v := range r.Escape.Vertices {
		x := v[1].RatString()
		if i == 0 {
			x += "+d"
		}
		vertices, times = append(vertices, "("+x+","+v[2].RatString()+")"), append(times, number.FormatDecimal(v[0]))
	}
	writeRow(w, "sharp", "the polygon "+strings.Join(vertices, " ")+" at t = "+strings.Join(times, ", "))
	writeRow(w, "", fmt.Sprintf("is injective and within %s+d, for every d in (0,%s]", a.Margin, r.Escape.MaxShift.RatString()))
	if a.Inputs > 1 {
		writeRow(w, "", "and so is the map with a copy of it for each input")
	}
}

func (b *crossingBoxes) write(w io.Writer) {
	writeRow(w, "", "s in "+describeBox(b.First))
	writeRow(w, "", "t in "+describeBox(b.Second))
}

func describeBox(box crossing.Box) string {
	sides := make([]string, len(box))
	for i, side := range box {
		sides[i] = oneLine("[" + side[0] + "," + side[1] + "]")
	}
	return strings.Join(sides, "x")
}

func power(set string, exponent int) string {
	if exponent == 1 {
		return set
	}
	return set + "^" + strconv.Itoa(exponent)
}

// roughly writes two estimated points, to about six digits of the distance between them.
func roughly(points [2][]float64) (written [2]string) {
	blur := 0.0
	for i, x := range points[0] {
		blur = max(blur, 1e-6*math.Abs(x-points[1][i]))
	}
	for k, point := range points {
		coordinates := make([]string, len(point))
		for i, x := range point {
			coordinates[i] = number.FormatDecimal(number.ShortestDecimal(new(big.Rat).SetFloat64(x-blur), new(big.Rat).SetFloat64(x+blur)))
		}
		if written[k] = strings.Join(coordinates, ", "); len(point) > 1 {
			written[k] = "(" + written[k] + ")"
		}
	}
	return written
}
