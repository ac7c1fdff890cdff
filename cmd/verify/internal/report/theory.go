package report

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/big"
	"strings"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/cmd/verify/internal/picture"
	"github.com/minwidth/minwidth/construct"
	"github.com/minwidth/minwidth/counterexample"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/number"
	"github.com/minwidth/minwidth/supnorm"
	"github.com/minwidth/minwidth/train"
)

// selfIntersection is Figure 1, with a network that is trained on g here.
func selfIntersection(ctx context.Context, f *figure) error {
	g, err := counterexample.Paper(1, 2)
	if err != nil {
		return err
	}
	target, domain, err := picture.Polygon(g.Claim.Product)
	if err != nil {
		return err
	}
	tanh, err := activation.New(activation.Tanh)
	if err != nil {
		return err
	}
	trained, err := train.Fit(ctx, train.Request{Target: target, Domain: domain, Act: tanh, Width: 4, MinDepth: 1, Goal: 0.02, Starts: 100, Threads: 1})
	if err != nil {
		return err
	}
	if margin, _ := g.Margin.Float64(); trained.Upper.Cmp(big.NewFloat(margin)) >= 0 {
		return errors.New("no network was certified within the margin of g")
	}
	collision, err := counterexample.Collision(ctx, trained.Network, domain, &g.Obstruction)
	if err != nil {
		return err
	}
	if collision.Margin == nil {
		return errors.New(collision.Reason)
	}
	shift := big.NewRat(1, 10)
	arcs, arcsErr := picture.Arcs(g, trained.Network, collision)
	escape, escapeErr := picture.Escape(g, shift)
	if err := cmp.Or(arcsErr, escapeErr); err != nil {
		return err
	}
	arcs.Title, escape.Title = "(a) A network near g crosses itself", "(b) The margin is sharp"
	f.add("The polygon g, and two arcs of a network that cross", arcs)
	f.add("The polygon g, and a nearby polygon that does not cross itself", escape)
	f.Caption = fmt.Sprintf("Any continuous map closer than %s to g crosses itself. (a) A tanh network of width %d, trained on g and "+
		"certified within %s of it. L1 and L2 are its images of [0, 1/5] and [4/5, 1], and they are proved to meet, at P. "+
		"A network of width 2 with an injective activation therefore cannot come so close. (b) A polygon within %[1]s + d of g that "+
		"does not cross itself, here with d = %[4]s.",
		g.Margin.RatString(), trained.Network.Width(), number.FormatUp(trained.Upper, 3), number.FormatDecimal(shift))
	f.Commands = []string{"verify lemma11 --plot crossing.svg"}
	return nil
}

// leakyLayers is Figure 2.
func leakyLayers(ctx context.Context, f *figure) error {
	return layers(ctx, f, "leakyrelu", "The networks of Appendix B.2, made of LeakyReLU with slope 0.2,")
}

// eluLayers is Figure 3.
func eluLayers(ctx context.Context, f *figure) error {
	return layers(ctx, f, "elu", "The ELU networks of Appendix B.3")
}

func layers(ctx context.Context, f *figure, act, subject string) error {
	family, err := activation.ParseFamily(act)
	if err != nil {
		return err
	}
	eps := big.NewRat(3, 10)
	var sups []string
	for i, interval := range []string{"-3,inf", "-6,inf", "-9,inf"} {
		domain, err := expr.ParseDomain(interval)
		if err != nil {
			return err
		}
		built, err := construct.Bound(ctx, construct.BoundRequest{Act: family, Domain: domain, Eps: eps, Tol: big.NewRat(1, 1e9), Threads: 1})
		if err != nil {
			return err
		}
		if built.Verdict != supnorm.Proved {
			return fmt.Errorf("the bound is %s: %s", built.Verdict, built.Reason)
		}
		problem := supnorm.Problem{Network: built.Network, Target: built.Target, Domain: domain}
		p := picture.Error(picture.Comparison{Problem: problem, Eps: eps}, &built.Result)
		p.Title, p.Notes = fmt.Sprintf("(%c) Depth %d, on [−%d, ∞)", 'a'+i, built.Network.Depth(), 3*(i+1)), nil
		p.Width, p.Height = partWidth, 240
		f.add("Network, target and error: "+p.Title, p)
		sups = append(sups, fmt.Sprintf("(%c) %s", 'a'+i, supText(&built.Result)))
	}
	f.Caption = fmt.Sprintf("%s against LeakyReLU with slope 0.1, and their errors below. Each is proved to stay within ε = 0.3 on its "+
		"whole half-line: the sup errors are %s.", subject, strings.Join(sups, ", "))
	f.Commands = []string{fmt.Sprintf("verify bound --act %s --eps 0.3 --interval -9,inf --plot %[1]s.svg", act)}
	return nil
}

func supText(result *supnorm.Result) string {
	if result.Exact != nil {
		return "exactly " + result.Exact.RatString()
	}
	return "between " + number.FormatDown(result.Lower, 5) + " and " + number.FormatUp(result.Upper, 5)
}
