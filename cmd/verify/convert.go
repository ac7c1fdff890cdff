package main

import (
	"errors"
	"fmt"
	"io"
	"math/big"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/cmd/verify/internal/picture"
	"github.com/minwidth/minwidth/construct"
	"github.com/minwidth/minwidth/convert"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/interval"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/network/onnx"
	"github.com/minwidth/minwidth/number"
	"github.com/minwidth/minwidth/supnorm"
)

func init() { register(convertCommand) }

func convertCommand() *cli.Command {
	return limited(&cli.Command{
		Name:      "convert",
		Usage:     "change a network's activation, or its file format",
		UsageText: "verify convert NET [--to A --domain D --eps E] [--method compact|paper] [--pad W] [--full-rank] --out FILE",
		ArgsUsage: "NET",
		Description: `With --to, rebuilds NET out of the activation A, and proves that it moves by at
most E on D. The width stays, or grows by one where A is ReLU or a variant that
cannot undo a bend. --pad and --full-rank work with or without --to. With none
of the three, only the file format changes. With --out NAME.c and --domain, it
proves how far rounding moves the C code.

Example:
  verify bound --act relu --target relu --eps 0.1 --interval -9,9 --out net.json
  verify convert net.json --to elu:1 --domain -9,9 --eps 1e-3 --out elu.json
  verify convert net.json --out net.onnx`,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "to", Usage: "the new activation `A`; without its parameter, each layer chooses its own"},
			&cli.StringFlag{Name: "domain", Aliases: []string{"interval"}, Usage: "the domain `D`, such as '[0,1]^784'"},
			whereFlag(),
			&cli.StringFlag{Name: "eps", Usage: "move the outputs by at most `E`"},
			&cli.StringFlag{
				Name: "method", Value: "compact", DefaultText: "compact",
				Usage: "`M` is compact for the fewest layers, paper for the printed constructions",
			},
			&cli.StringFlag{Name: "pad", Usage: "enlarge every hidden layer to `W` neurons"},
			&cli.BoolFlag{Name: "full-rank", Usage: "perturb the weights until every matrix has full rank", DisableDefaultText: true},
			&cli.StringFlag{Name: "out", Usage: "write the network to `FILE` (.json, .onnx or .c)"},
			certificateFlag(),
			plotFlag(),
			jsonFlag(),
		},
		Action: convertNetwork,
	})
}

// conversionRequest is the command line of convert. Absent flags leave zero values.
type conversionRequest struct {
	convert.Options
	in, out string
	to      activation.Family
	domain  *expr.Domain
	eps     *big.Rat
	rec     *recorder
	plot    plotFile
}

func readConversionRequest(c *cli.Context) (r conversionRequest, err error) {
	r.in, r.FullRank = c.Args().First(), c.Bool("full-rank")
	method, err := parseFlag(c, "method", parseMethod)
	if r.Paper = method == construct.Paper; err != nil {
		return r, err
	}
	if r.to, err = parseFlag(c, "to", activation.ParseFamily); err != nil {
		return r, err
	}
	if r.eps, err = parseFlag(c, "eps", parseEps); err != nil {
		return r, err
	}
	if r.Pad, err = parseFlag(c, "pad", parseCount); err != nil {
		return r, err
	}
	if r.out, err = parseDeliveredOutput(c); err != nil {
		return r, err
	}
	if c.IsSet("domain") {
		if r.domain, err = readDomain(c); err != nil {
			return r, err
		}
	}
	if r.plot, err = readPlot(c, r.domain); err != nil {
		return r, err
	}
	if r.rec, err = readRecorder(c); err != nil {
		return r, err
	}
	switch {
	case (c.IsSet("to") || r.FullRank) && (r.domain == nil || r.eps == nil):
		return r, errors.New("--to and --full-rank move the network, so they need --domain and --eps; give both")
	case r.domain == nil && (r.eps != nil || c.IsSet("where")):
		return r, errors.New("--eps and --where speak of a domain; give --domain too")
	case r.plot != "" && r.eps == nil:
		return r, errors.New("--plot shows how far the network moves; give --domain and --eps too")
	case r.plot != "" && r.onlyWritesC(c):
		return r, errors.New("--plot shows how far the network moves, and C code alone does not move it; leave it out")
	case r.rec.recording != nil && r.eps == nil && (r.domain == nil || !r.onlyWritesC(c)):
		return r, errors.New("--certificate proves how far the network moves; give --domain and --eps too")
	case c.IsSet("method") && !c.IsSet("to"):
		return r, errors.New("--method chooses how the activation changes; give --to too")
	case r.out == "" && !c.IsSet("to") && !r.FullRank:
		return r, fmt.Errorf("missing --out; usage: %s", c.Command.UsageText)
	}
	return r, nil
}

func (r conversionRequest) onlyWritesC(c *cli.Context) bool {
	return isC(r.out) && !c.IsSet("to") && r.Pad == 0 && !r.FullRank
}

func convertNetwork(c *cli.Context) error {
	r, err := readConversionRequest(c)
	if err != nil {
		return err
	}
	function, err := readNetwork(c.Context, r.in)
	if err != nil {
		return err
	}
	if r.onlyWritesC(c) {
		return r.copyToC(c, function)
	}
	if r.domain == nil && r.Pad == 0 {
		return saveCopy(c, r.out, function)
	}
	net, err := chainIn(r.in, function)
	if err != nil {
		return err
	}
	var made *convert.Result
	budget := r.eps
	if budget != nil && runsInFloat32(r.out) {
		budget = new(big.Rat).Mul(budget, big.NewRat(1, 2)) // the rest is for float32
	}
	if c.IsSet("to") {
		made, err = convert.To(c.Context, net, r.to, r.domain, budget, r.Options)
	} else {
		made, err = convert.Reshape(c.Context, net, r.domain, budget, r.Options)
	}
	switch {
	case err != nil && c.Err() != nil:
		return r.giveUp(c, net, "the work ended before a network was certified")
	case err != nil:
		return err
	case made.Verdict == supnorm.Undecided:
		return r.giveUp(c, net, made.Reason)
	case r.eps == nil && isONNX(r.out):
		return saveCopy(c, r.out, made.Network)
	case r.domain == nil && isC(r.out):
		return r.copyToC(c, made.Network)
	}
	return r.answer(c, net, made)
}

// giveUp answers that the request is undecided.
func (r conversionRequest) giveUp(c *cli.Context, net *network.Network, reason supnorm.Reason) error {
	stopped := &supnorm.Result{
		Verdict: supnorm.Undecided, Lower: new(big.Float), Upper: new(big.Float).SetInf(false),
		Reason: reason + ", and nothing was written",
	}
	r.plot.skip(c)
	r.rec.skip(c)
	return printAnswer(c, newSupAnswer(r.question(), net, stopped), statusUndecided)
}

func (r conversionRequest) question() question {
	q := question{target: "the network in " + printable(r.in), domain: "every input", eps: r.eps}
	if r.domain != nil {
		q.domain = r.domain.String()
	}
	return q
}

// answer writes the new network, and prints what is proved of the file.
func (r conversionRequest) answer(c *cli.Context, original *network.Network, made *convert.Result) (err error) {
	net, result := made.Network, &made.Result
	if result.Certificate, err = r.rec.certifyConversion(made, r.eps); err != nil {
		return err
	}
	var moved string
	if runsInFloat32(r.out) {
		rounded, rounding, err := onnx.Round(net)
		if err == nil && r.FullRank && rounded.FullRank(c.Context) != network.RankFull {
			return fmt.Errorf("%s was not written: rounding to float32 loses the full rank; raise eps, or write a .json file", r.out)
		}
		moved = rounding.String()
	}
	if r.out != "" {
		problem := supnorm.Problem{Network: net, Domain: made.Claim.Domain}
		if net, result, err = deliver(c, r.out, problem, r.question(), result, nil); err != nil {
			return err
		}
	}
	largest := net.LargestWeight()
	a := conversionAnswer{
		supAnswer: newSupAnswer(r.question(), net, result), Rounding: moved,
		LargestWeight: largest.String(), magnitude: number.FormatUp(largest.Enclose(interval.New(64)).Mag(), guardDigits),
	}
	a.Construction, a.Out = made.Construction, filesOf(c.Context).ifWritten(r.out)
	r.rec.finish(c.Context, result, a.supAnswer)
	drawn := picture.Comparison{Problem: supnorm.Problem{Network: net, Domain: r.domain}, Other: original, Eps: r.eps}
	r.plot.comparison(c.Context, drawn, result, a.supAnswer)
	return printAnswer(c, a, statusOf(result.Verdict))
}

type conversionAnswer struct {
	*supAnswer
	LargestWeight string `json:"largest_weight"`
	Rounding      string `json:"rounding,omitempty"`

	magnitude string // of the largest weight, rounded up
}

func (a conversionAnswer) writeText(w io.Writer) {
	var common, own strings.Builder
	a.supAnswer.writeText(&common)
	writeRow(&own, "weights", "the largest is about "+a.magnitude+" in magnitude")
	writeRow(&own, "rounding", a.Rounding)
	// The rows go before the closing remark, which is the last line.
	text := common.String()
	remark := strings.LastIndex(strings.TrimSpace(text), "\n") + 1
	fmt.Fprint(w, text[:remark], own.String(), text[remark:])
}
