package paper

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"strings"

	"github.com/minwidth/minwidth/certificate/crossing"
	"github.com/minwidth/minwidth/counterexample"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/number"
)

// polygon is g of equation (8) with one input.
var polygon = problem{"min(min(10*x-1,2),max(7-10*x,0));min(min(max(10*x-3,0),2),9-10*x)", "[0,1]"}

const narrowIsInjective = "With m < n and an injective activation, a network of width n is a limit of injective maps: pad it, " +
	"and nudge its matrices to full rank."

// obstruction covers Section 3.1 and Appendix B.1.
func obstruction(s shared) []entry {
	return []entry{{
		title: "Theorem 10", topic: "Poincaré-Miranda", status: OnInstances,
		statement: "Poincaré-Miranda: a continuous map of a box has a zero if each output keeps opposite signs on its own pair of faces.",
		finding:   "The theorem is classical, and every crossing proved here relies on it. Hypothesis and conclusion are checked apart on one map.",
		checks:    []*check{{subject: "(x - y²/2 - 1/8, y + x/4 - 9/16) on [-1,1]²", run: mirandaInstance}},
	}, {
		title: "Equation (7)", topic: "a weaker sign condition; x+5 refutes it", status: False,
		statement: "The sign condition (6) may be replaced by one on products of differences from the faces.",
		finding: "x+5 on [0,1] meets (7) and has no zero. Asking only that the values on opposite faces have a product ≤ 0 fails too, " +
			"on f = (1-x²+xy, y-x) over [-1,1]². Use (6), or strictly negative products.",
		checks: []*check{
			identity("for f = x+5 the product in (7), which must be ≤ 0", "x", "((0+5)-(x+5))*((1+5)-(x+5))", "-x*(1-x)"),
			certifies("|5.5 - (x+5)| on [0,1], so that x+5 ≥ 5", layered(layer("[[0]]", "[5.5]", "identity")), problem{"x+5", "[0,1]"}, sup{exact: "1/2"}),
			identity("f1(-1,y)·f1(1,y)", "y", "(1-(-1)^2+(-1)*y)*(1-1^2+1*y)", "-y^2"),
			identity("f2(x,-1)·f2(x,1)", "x", "(-1-x)*(1-x)", "-(1-x^2)"),
			identity("f1 - x·f2, which a zero of f would make 0", "x y", "(1-x^2+x*y) - x*(y-x)", "1"),
		},
	}, {
		title: "Lemma 11", topic: "crossings persist; the margin of g is 1/2", status: Repaired,
		statement: "If two parts of a map from R^m to R^2m cross as conditions (1) to (3) describe, no map near it is injective.",
		finding: "Appendix B.1 bounds 4·eps² by eps, which needs eps ≤ 1/4 where it asks only for 1/2. " +
			"The conclusion survives, and on the paper's g the sharp margin is 1/2.",
		argument: "A face is connected, so a strictly negative product fixes the sign on it, which is (6). The general lemma is B.1 with 1/4 for 1/2.",
		checks: []*check{
			{subject: "g with one input", command: "verify lemma11", rocq: true, run: conditionsOnG},
			{subject: "2g at eps = 0.44", run: doubledG},
		},
	}, {
		title: "Theorem 12", topic: "width n fails for m < n ≤ 2m", status: OnInstances,
		statement: "For m < n ≤ 2m and an injective activation, width n does not suffice to approximate every map from R^m to R^n.",
		finding:   "No injective map comes closer than 1/2 to the first n outputs of g.",
		argument:  narrowIsInjective + " The margin has the same proof for every m.",
		checks:    []*check{s.marginOfG, marginOfG(2, 3), marginOfG(2, 4), marginOfG(3, 4), marginOfG(3, 5), marginOfG(3, 6), marginOfG(100, 150)},
	}, {
		title: "Figure 1", topic: "curves near g cross themselves", status: Proved,
		statement: "A curve close to the polygon g crosses itself, between its parts over [0,1/5] and [4/5,1].",
		finding:   "That is so for every continuous curve closer than 1/2. One network's crossing is also located.",
		checks:    []*check{s.marginOfG, collision(design{polygon, "elu:1", 3, "0.2"})},
	}, {
		title: "Theorem 13", topic: "lower bound for injective activations", status: OnInstances,
		statement: "If the activation is injective or a uniform limit of such, the minimum width is at least n, and n+1 when m < n ≤ 2m.",
		finding:   "The bound n+1 is checked on g and on a smooth curve. The bound n is cited from Cai.",
		argument:  narrowIsInjective + " Passing to a uniform limit of activations keeps that so.",
		checks:    []*check{s.marginOfG, marginOf(loop, "0.4")},
	}}
}

func mirandaInstance(ctx context.Context) (string, error) {
	f := must(expr.ParseTarget("x-y^2/2-1/8;y+x/4-9/16", 2))
	if err := crossing.Miranda(ctx, f, crossing.Box{{"-1", "1"}, {"-1", "1"}}); err != nil {
		return "", err
	}
	at := f.At(must(expr.ParsePoint("1/4,1/2")), precision)
	found, err := same(fmt.Sprintf("(%s, %s)", at[0].Exact.RatString(), at[1].Exact.RatString()), "(0, 0)")
	return "the signs (6) hold, and the value at (1/4, 1/2) is " + found, err
}

func conditionsOnG(context.Context) (string, error) {
	r, err := counterexample.Paper(1, 2)
	if err != nil {
		return "", err
	}
	found, err := same(fmt.Sprintf("M = %s, B.1 covers eps < %s, the margin is %s", r.M.RatString(), r.Eps.RatString(), r.Margin.RatString()),
		"M = -1, B.1 covers eps < 1/5, the margin is 1/2")
	return "(1) to (3) hold, " + found + ", and injective polygons come arbitrarily close to that", err
}

// doubledG follows B.1 on 2g, whose M is 4 times that of g and whose sum S of distances is twice.
func doubledG(ctx context.Context) (string, error) {
	r, err := counterexample.Paper(1, 2)
	if err != nil {
		return "", err
	}
	// B.1's bound on g is -M/(2S+1).
	m, s := fmt.Sprintf("(4*%s)", r.M), fmt.Sprintf("(-(%s)/(%s)-1)", r.M, r.Eps)
	allowed := valueOf(fmt.Sprintf("min(1/2,-%s/(2*%s+1))", m, s)).Exact
	estimate := valueOf(fmt.Sprintf("%s+2*%s*0.44+4*0.44^2", m, s)).Exact
	found, err := same(fmt.Sprintf("B.1 allows eps < %s, and its estimate of a product is %s", allowed.RatString(), number.FormatDecimal(estimate)),
		"B.1 allows eps < 4/9, and its estimate of a product is 0.2944")

	for i, vertex := range r.Claim.Product.Polygon {
		for k := 1; k <= 2; k++ {
			r.Claim.Product.Polygon[i][k] = valueOf("2*" + vertex[k]).Exact.RatString()
		}
	}
	r.Claim.Margin = "1"
	return found + " > 0; yet the margin of 2g is at least 1", errors.Join(err, crossing.Check(ctx, r.Claim, r.Proof))
}

func marginOfG(m, n int) *check {
	subject, command := fmt.Sprintf("g with m = %d, n = %d", m, n), commandLine("lemma11", "m", m, "n", n)
	return &check{subject: subject, command: command, rocq: true, run: func(context.Context) (string, error) {
		r, err := counterexample.Paper(m, n)
		if err != nil {
			return "", err
		}
		found, err := same(r.Margin.RatString(), "1/2")
		return "every continuous map closer than " + found + " crosses itself", err
	}}
}

func marginOf(p problem, atLeast string) *check {
	return &check{subject: p.String(), command: commandLine("lemma11", "target", p.target, "domain", p.domain), run: func(ctx context.Context) (string, error) {
		target, domain := p.parse()
		r, err := counterexample.Margin(ctx, target, domain)
		if err != nil {
			return "", err
		}
		if r.Margin == nil || r.Margin.Cmp(rat(atLeast)) < 0 {
			return "", fmt.Errorf("no margin of %s is proved", atLeast)
		}
		return "every continuous map closer than " + number.FormatDecimal(r.Margin) + " crosses itself", nil
	}}
}

func collision(d design) *check {
	subject := fmt.Sprintf("a network of %s within %s of g", d.act, d.eps)
	return d.then(subject, "verify lemma11 --net net.json", func(ctx context.Context, net *network.Network) (string, error) {
		_, domain := d.parse()
		r, err := counterexample.Collision(ctx, net, domain, &must(counterexample.Paper(1, 2)).Obstruction)
		if err != nil {
			return "", err
		}
		if r.Margin == nil {
			return "", errors.New(r.Reason)
		}
		s, t := r.Claim.First[0], r.Claim.Second[0]
		if rat(s[1]).Cmp(big.NewRat(1, 5)) > 0 || rat(t[0]).Cmp(big.NewRat(4, 5)) < 0 {
			return "", errors.New("it crosses itself elsewhere")
		}
		return fmt.Sprintf("it sends a point of [%s] and one of [%s] to one place", strings.Join(s[:], ", "), strings.Join(t[:], ", ")), nil
	})
}
