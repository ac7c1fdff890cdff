package taylor_test

import (
	"fmt"
	"math/big"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/taylor"
)

// One neuron, tanh(x), differs from x - x³/3 by at most 1.33e-6 on [-0.1, 0.1]. A single
// model of order 7 shows nearly that, although both functions vary by 0.2.
func Example() {
	tanh, _ := activation.Parse("tanh")
	net, _ := network.New([]network.Layer{{
		Inputs: 1, Outputs: 1, Activations: []activation.Activation{tanh},
		Weights: []expr.Const{expr.FromInt(1)}, Bias: []expr.Const{expr.FromInt(0)},
	}})
	target, _ := expr.ParseTarget("x - x^3/3", 1)
	domain, _ := expr.ParseDomain("[-0.1,0.1]")

	arithmetic := taylor.NewBig(64)
	problem := taylor.Compile(arithmetic, graph.Distance(net.Graph(), graph.FromProgram(target), domain))
	encloser := taylor.NewEncloser(arithmetic, problem, domain.Sides, 7)

	whole := taylor.Cells[big.Float]{Lanes: 1, Center: make([]big.Float, 1), Radius: make([]big.Float, 1)}
	whole.Radius[0].SetInt64(1)
	bounds := encloser.Bound(encloser.Enclose(whole))
	fmt.Printf("%.2e\n", &bounds.Upper[0])
	// Output: 1.33e-06
}
