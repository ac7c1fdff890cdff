package soak

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/nettest"
	"github.com/minwidth/minwidth/network"
)

// spec is a problem as a user would give it.
type spec struct {
	net            graph.Function
	target, domain string
	// plain, if set, is the same function as target, in the form that the exact route takes.
	plain string
}

type family struct {
	name string
	// share is the family's number of seeds in every hundred.
	share int
	draw  func(source) spec
}

var families = []family{
	{"ordinary", 6, source.ordinary},
	{"common", 8, source.common},
	{"graph", 10, source.graph},
	{"close fit", 10, source.closeFit},
	{"scaled", 10, source.rescaled},
	{"extreme", 10, source.extremes},
	{"kinks", 10, source.kinks},
	{"piecewise", 10, source.piecewise},
	{"far ends", 8, source.farEnds},
	{"constrained", 6, source.constrained},
	{"unbounded", 6, source.unbounded},
	{"chain", 4, source.chain},
	{"deep", 2, source.deep},
}

func familyOf(seed uint64) family {
	// The stride visits every residue, and mixes the families in a short run.
	rest := int(seed % 100 * 37 % 100)
	return families[slices.IndexFunc(families, func(f family) bool {
		rest -= f.share
		return rest < 0
	})]
}

func (s source) small(inputs int, activations []string, draw entry) *network.Network {
	return s.network(s.sizes(inputs, s.few(4)-s.IntN(2), 1+s.few(5), s.few(3)), activations, draw)
}

func (s source) ordinary() spec {
	net := s.small(s.few(6), nettest.Activations, each(s.number))
	domain := s.box(net.Inputs())
	if s.oneIn(8) {
		net.Layers[0].Weights[0] = s.constant("%s", s.pick("1/sqrt(2)", "-pi/3", "log(3)"))
		domain = joined(net.Inputs(), "x", func() string { return s.pick("[-pi/4,1]", "[1,sqrt(2)]", "[e,e]") })
	}
	return spec{net: net, target: s.formulas(allShapes, net), domain: domain}
}

// graph has branches, products, quotients and choices, of which some jump.
func (s source) graph() spec {
	net := nettest.RandomGraph(s.Rand, s.few(4), s.few(3), s.between(2, 10), s.oneIn(4))
	return spec{net: net, target: s.formulas(commonShapes, net), domain: s.box(net.Inputs())}
}

func (s source) common() spec {
	net := s.small(s.few(3), common, each(s.number))
	return spec{net: net, target: s.formulas(commonShapes, net), domain: s.box(net.Inputs())}
}

// closeFit has the network's own formula for a target, and a small change. Nearly everything
// cancels, so the bound is mostly remainder and rounding.
func (s source) closeFit() spec {
	inputs := min(s.few(2), s.few(2))
	net := s.network(s.sizes(inputs, s.few(2), 2, 1), nettest.Activations, each(s.number))
	values := variables[:inputs]
	for _, l := range net.Layers {
		next := make([]string, l.Outputs)
		for row := range next {
			sum := fmt.Sprintf("(%s)", l.Bias[row])
			for column, value := range values {
				sum += fmt.Sprintf("+(%s)*%s", l.Weights[row*l.Inputs+column], value)
			}
			next[row] = fmt.Sprintf("%s(%s)", l.Activation(row), sum)
			if name, parameters, _ := strings.Cut(l.Activation(row).String(), ":"); parameters != "" && name != "gelu" {
				next[row] = fmt.Sprintf("%s(%s,%s)", name, sum, parameters)
			}
		}
		values = next
	}
	change := fmt.Sprintf("+1e-%d*(%s)", s.between(1, 22), s.formula(allShapes, inputs, s.IntN(2)))
	return spec{net: net, target: values[0] + change, domain: s.box(inputs)}
}

// rescaled gives the inputs, the outputs and each layer a scale of their own.
func (s source) rescaled() spec {
	sizes := s.sizes(s.few(3), s.few(3), 3, 1)
	scales := make([]int, len(sizes))
	for i := range scales {
		if s.oneIn(2) {
			scales[i] = s.exponent()
		}
	}
	net := s.network(sizes, nettest.Activations, func(layer, _, column int) expr.Const {
		if column < 0 {
			return s.scaled(scales[layer+1])
		}
		return s.scaled(max(-300, min(scales[layer+1]-scales[layer], 300)))
	})
	target := fmt.Sprintf("1e%d*(%s)", scales[len(sizes)-1], s.formula(commonShapes, sizes[0], s.IntN(3)))
	for _, v := range variables {
		target = strings.ReplaceAll(target, v, fmt.Sprintf("(%s*1e%d)", v, -scales[0]))
	}
	domain := joined(sizes[0], "x", func() string { return fmt.Sprintf("[%de%d,%de%[2]d]", s.between(-2, 0), scales[0], s.between(1, 2)) })
	return spec{net: net, target: target, domain: domain}
}

func (s source) extremes() spec {
	net := s.small(s.few(2), nettest.Activations, each(s.extreme))
	p := spec{net: net, target: s.formulas(commonShapes, net), domain: s.box(net.Inputs())}
	if s.oneIn(2) {
		p.target = joined(net.Outputs(), ";", func() string { return fmt.Sprintf("(%s)*x1", s.extreme()) })
		p.domain = joined(net.Inputs(), "x", func() string {
			return s.pick("[-1,1]", "[0,5e-324]", "[-1e-310,3e-308]", "[-1e300,1e300]", "[1e307,1.7e308]", "[1e-300,1]")
		})
	}
	return p
}

func (s source) kinks() spec {
	net := s.small(s.few(3), append([]string{"elu:2", "selu", "celu"}, linear...), each(s.coarse))
	return spec{net: net, target: s.formulas(append([]string{"@*@", "@^2"}, linearShapes...), net), domain: s.coarseBox(net.Inputs())}
}

// disguised hides from the exact routes that a target is piecewise linear, so that the search runs.
func (p spec) disguised() spec {
	p.plain, p.target = p.target, "max(-2,sin(x1))-sin(x1)+"+p.target
	return p
}

func (s source) piecewise() spec {
	draw := []func() expr.Const{s.coarse, s.number, s.number, s.extreme}[s.IntN(4)]
	net := s.small(1, linear, each(draw))
	p := spec{net: net, target: s.formulas(linearShapes, net), domain: s.pick(s.side(), s.side(), s.coarseBox(1), s.halfLineOrLine())}
	if s.oneIn(4) {
		return p
	}
	return p.disguised()
}

// farEnds sends such ends down each route: exact, convexity, the search, and the search of a box.
func (s source) farEnds() spec {
	draw := each([]func() expr.Const{s.coarse, s.number}[s.IntN(2)])
	switch s.IntN(5) {
	case 0:
		net := s.network(s.sizes(1, s.few(3), 1, 1), []string{"elu:1", "celu:0.5", "leakyrelu:0.9"}, draw)
		return spec{net: net, target: s.formulas(linearShapes, net), domain: s.farSideOrHalfLine()}
	case 1:
		net := s.small(s.few(2), nettest.Activations, draw)
		return spec{net: net, target: s.formulas(linearShapes, net), domain: joined(net.Inputs(), "x", s.farSide)}
	}
	net := s.small(1, linear, draw)
	return spec{net: net, target: s.formulas(linearShapes, net), domain: s.farSideOrHalfLine()}
}

func (s source) constrained() spec {
	if s.oneIn(3) {
		net := s.network(s.sizes(2, s.few(2), 3, 2), common, each(s.number))
		return spec{net: net, target: fmt.Sprintf("rot:%d", s.between(1, 3)), domain: "disk"}
	}
	net := s.small(s.between(1, 3), nettest.Activations, each(s.number))
	// Every constraint holds near the origin, so no domain is empty.
	where := s.pick("@^2+@^2<=1", "@+@<=1/2", "@*@<1/4", "abs(@)+abs(@)<=1", "sin(3*@)>=@-1/3")
	for range 2 {
		where = strings.Replace(where, "@", s.pick(variables[:net.Inputs()]...), 1)
	}
	return spec{net: net, target: s.formulas(commonShapes, net), domain: fmt.Sprintf("[-1,1]^%d where %s", net.Inputs(), where)}
}

func (s source) unbounded() spec {
	net := s.network(s.sizes(1, s.few(3), 3, 1), nettest.Activations, each([]func() expr.Const{s.coarse, s.number}[s.IntN(2)]))
	if s.oneIn(2) { // the error is then often finite
		net = s.network(s.sizes(1, s.few(2), 3, 1), []string{"tanh", "sigmoid", "hardtanh", "relu6"}, each(s.number))
		return spec{net: net, target: s.pick("0", "tanh", "sigmoid", "atan(x)", "exp(-x^2)", "erf(x)", "1/(1+x^2)"), domain: s.halfLineOrLine()}
	}
	return spec{net: net, target: s.pick(nettest.Activations...), domain: s.halfLineOrLine()}
}

// chain is like the papers' networks of width 1.
func (s source) chain() spec {
	depth := s.depth()
	activations := []string{s.pick("elu:1", "elu:0.3", "celu:0.5", "selu:1,0.9", "leakyrelu:0.9"), s.pick("elu:1", "elu:0.7", "leakyrelu:0.99", "identity")}
	net := s.network(s.sizes(1, depth, 1, 1), activations, func(_, _, column int) expr.Const {
		if column < 0 {
			return s.constant("%d/%d", s.between(-1, 9), 4*depth)
		}
		return s.constant("%s", s.pick("1", "1", "1", "1.01", "0.99"))
	})
	return spec{net: net, target: s.pick("leakyrelu:0.1", "relu", "x1", s.formulas(linearShapes, net)), domain: s.pick(s.side(), "[-9,1]", s.halfLineOrLine())}
}

// deep turns the plane a little in each layer, which neither forgets the input nor blows it up.
func (s source) deep() spec {
	depth := s.depth()
	sizes := slices.Concat([]int{s.few(2)}, slices.Repeat([]int{2}, depth), []int{1})
	activations := []string{"identity", s.pick("leakyrelu:0.99", "elu:1", "celu:9", "tanh", "relu", "softplus:9", "hardtanh")}
	var sin, cos float64
	net := s.network(sizes, activations, func(_, row, column int) expr.Const {
		switch {
		case column < 0:
			return expr.FromFloat64(s.NormFloat64() / 16)
		case row == 0 && column == 0:
			sin, cos = math.Sincos(s.NormFloat64())
		}
		return expr.FromFloat64([2][2]float64{{cos, -sin}, {sin, cos}}[row][column])
	})
	return spec{net: net, target: s.formulas(commonShapes, net), domain: s.box(net.Inputs())}
}
