package paper

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/approximate"
	"github.com/minwidth/minwidth/convert"
	"github.com/minwidth/minwidth/network"
)

// design is a run of `verify approximate` that is on record as proved. Its depth is not on
// record, since no claim speaks of it.
type design struct {
	problem
	act   string
	width int
	eps   string
}

func (d design) commandLine(out string) string {
	return commandLine("approximate", "target", d.target, "domain", d.domain, "act", d.act, "width", d.width, "eps", d.eps, "out", out)
}

func (d design) build(ctx context.Context, noFits bool) (r *approximate.Result, found string, err error) {
	target, domain := d.parse()
	r, err = approximate.Build(ctx, approximate.Request{
		Target: target, Domain: domain, Act: must(activation.ParseFamily(d.act)),
		Eps: rat(d.eps), Width: d.width, NoFits: noFits,
	})
	if err == nil {
		found, err = sup{eps: d.eps}.confirm(&r.Result)
	}
	if err != nil {
		return nil, "", err
	}
	return r, shape(r.Network) + ", " + found, isMadeOf(r.Network, d.act, d.width)
}

func (d design) subject() string { return "a network of " + d.act + " built for " + d.String() }

func (d design) check() *check {
	command := d.commandLine("")
	return &check{subject: d.subject(), command: command, rocq: d.hasOneInput(), run: func(ctx context.Context) (string, error) {
		_, found, err := d.build(ctx, false)
		return found, err
	}}
}

// by checks that a construction, whose name has these words, builds the network without any fit
// going before it.
func (d design) by(route string) *check {
	command := d.commandLine("") + " --no-fits"
	return &check{subject: d.subject(), command: command, rocq: d.hasOneInput(), run: func(ctx context.Context) (string, error) {
		r, found, err := d.build(ctx, true)
		if err != nil {
			return "", err
		}
		if !strings.Contains(r.Route, route) {
			return same(r.Route, route)
		}
		return found + ", by " + r.Route, nil
	}}
}

// gainsNeuron checks that the network of d is exactly one of ReLUs with one neuron more.
func (d design) gainsNeuron() *check {
	subject := fmt.Sprintf("a network of %s for %s, rebuilt of relu with one neuron more", d.act, d.problem)
	command := commandLine("convert net.json --eps 0", "to", "relu", "domain", d.domain, "out", "new.json")
	return d.then(subject, command, func(ctx context.Context, net *network.Network) (string, error) {
		_, domain := d.parse()
		r, err := convert.To(ctx, net, must(activation.ParseFamily("relu")), domain, rat("0"), convert.Options{})
		if err != nil {
			return "", err
		}
		found, err := sup{eps: "0", exact: "0"}.confirm(&r.Result)
		return shape(r.Network) + ", " + found, errors.Join(err, isMadeOf(r.Network, "relu", d.width+1))
	})
}

// then returns a check of the network that d builds. The command reads it from net.json.
func (d design) then(subject, command string, run func(context.Context, *network.Network) (string, error)) *check {
	return &check{subject: subject, command: d.commandLine("net.json") + " && " + command, run: func(ctx context.Context) (string, error) {
		r, _, err := d.build(ctx, false)
		if err != nil {
			return "", err
		}
		return run(ctx, r.Network)
	}}
}

// convertsTo checks that the network of d can be rebuilt at its width out of another activation,
// by the printed constructions.
func (d design) convertsTo(act string) *check {
	const eps = "0.1"
	subject := fmt.Sprintf("a network of %s for %s, rebuilt of %s", d.act, d.problem, act)
	command := commandLine("convert net.json", "to", act, "method", "paper", "domain", d.domain, "eps", eps, "out", "new.json")
	return d.then(subject, command, func(ctx context.Context, net *network.Network) (string, error) {
		_, domain := d.parse()
		r, err := convert.To(ctx, net, must(activation.ParseFamily(act)), domain, rat(eps), convert.Options{Paper: true})
		if err != nil {
			return "", err
		}
		found, err := sup{eps: eps}.confirm(&r.Result)
		return shape(r.Network) + ", " + found, errors.Join(err, isMadeOf(r.Network, act, d.width))
	})
}

// pads checks that the network of d does not change when it is widened.
func (d design) pads(width int) *check {
	subject := fmt.Sprintf("a network of %s, padded from width %d to %d", d.act, d.width, width)
	command := commandLine("convert net.json", "pad", width, "out", "new.json")
	return d.then(subject, command, func(ctx context.Context, net *network.Network) (string, error) {
		r, err := convert.Reshape(ctx, net, nil, nil, convert.Options{Pad: width})
		if err != nil {
			return "", err
		}
		found, err := sup{exact: "0"}.confirm(&r.Result)
		return found, errors.Join(err, isMadeOf(r.Network, d.act, width))
	})
}

// gainsRank checks that the padded network of d, whose matrices have rows of zeros, is next to one
// of full rank.
func (d design) gainsRank(width int, eps string) *check {
	subject := fmt.Sprintf("a network of %s, padded with zeros from width %d to %d, then perturbed", d.act, d.width, width)
	command := commandLine("convert net.json --full-rank", "pad", width, "domain", d.domain, "eps", eps, "out", "new.json")
	return d.then(subject, command, func(ctx context.Context, net *network.Network) (string, error) {
		_, domain := d.parse()
		r, err := convert.Reshape(ctx, net, domain, rat(eps), convert.Options{Pad: width, FullRank: true})
		if err != nil {
			return "", err
		}
		if r.Network.FullRank(ctx) != network.RankFull {
			return "", errors.New("a matrix lacks full rank")
		}
		found, err := sup{eps: eps}.confirm(&r.Result)
		return "every matrix has full rank, " + found, err
	})
}
