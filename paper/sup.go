package paper

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/construct"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/rocq"
	"github.com/minwidth/minwidth/supnorm"
)

// problem is a target on a domain, as the command line takes them.
type problem struct{ target, domain string }

func (p problem) String() string {
	if p == polygon {
		return "g"
	}
	return p.target + " on " + p.domain
}

func (p problem) parse() (*expr.Program, *expr.Domain) {
	domain := must(expr.ParseDomain(p.domain))
	return must(expr.ParseTarget(p.target, len(domain.Sides))), domain
}

func (p problem) hasOneInput() bool { return len(must(expr.ParseDomain(p.domain)).Sides) == 1 }

// imitation is a run of `verify bound`, with its record.
type imitation struct {
	act string
	problem
	sup
	// depth is what the construction chooses or, if forced is set, what it is told.
	depth  int
	forced bool
}

func (b imitation) check() *check {
	var request construct.BoundRequest
	if b.forced {
		request.Depth = b.depth
	}
	_, exit := b.verdict()
	return &check{
		subject: fmt.Sprintf("%s at width 1 and depth %d, against %s", b.act, b.depth, b.problem),
		command: commandLine("bound", "act", b.act, "target", b.target, "interval", b.domain, "eps", b.eps,
			"depth", request.Depth, "tol", b.tol()),
		exit: exit,
		rocq: b.depth <= rocq.MaxNeurons,
		run: func(ctx context.Context) (string, error) {
			request.Act, request.Eps, request.Tol = must(activation.ParseFamily(b.act)), rat(b.eps), optionalRat(b.tol())
			request.Target, request.Domain = b.parse()
			r, err := construct.Bound(ctx, request)
			if err != nil {
				return "", err
			}
			if _, err := same(shape(r.Network), fmt.Sprint("width 1, depth ", b.depth)); err != nil {
				return "", err
			}
			return b.confirm(&r.Result)
		},
	}
}

func shape(net *network.Network) string {
	return fmt.Sprintf("width %d, depth %d", net.Width(), net.Depth())
}

// model is a given network.
type model struct {
	// path is where the source tree and the archives have it, if they do.
	path string
	load func() (*network.Network, error)
}

// layered returns the network with these layers, in the JSON of a network file.
func layered(layers ...string) model {
	return model{load: func() (*network.Network, error) {
		return network.ParseJSON([]byte(`{"format": "minwidth-network", "version": 1, "layers": [` + strings.Join(layers, ",") + "]}"))
	}}
}

func layer(weights, bias, act string) string {
	return fmt.Sprintf(`{"weights": %s, "bias": %s, "activation": %q}`, weights, bias, act)
}

// certifies checks the sup error of a given network.
func certifies(subject string, m model, p problem, recorded sup) *check {
	c := &check{subject: subject, run: func(ctx context.Context) (string, error) {
		target, domain := p.parse()
		r, err := supnorm.Certify(ctx, supnorm.Problem{Network: must(m.load()), Target: target, Domain: domain},
			supnorm.Options{Eps: optionalRat(recorded.eps), Tol: optionalRat(recorded.tol())})
		if err != nil {
			return "", err
		}
		return recorded.confirm(r)
	}}
	if m.path != "" {
		c.command = commandLine("certify "+m.path, "target", p.target, "domain", p.domain, "eps", recorded.eps, "tol", recorded.tol())
		_, c.exit = recorded.verdict()
		c.rocq = recorded.exceeded // with two inputs, only a refutation is exported whole
	}
	return c
}

// isMadeOf demands a width, and that every hidden neuron has the activation.
func isMadeOf(net *network.Network, act string, width int) error {
	if net.Width() != width {
		return fmt.Errorf("the width is %d, not %d", net.Width(), width)
	}
	family := must(activation.ParseFamily(act))
	for _, l := range net.Layers[:net.Depth()] {
		if slices.ContainsFunc(l.Activations, func(a activation.Activation) bool {
			return a.Kind() != family.Kind || family.Fixed != nil && !a.Equal(*family.Fixed)
		}) {
			return fmt.Errorf("a layer is not made of %s", act)
		}
	}
	return nil
}
