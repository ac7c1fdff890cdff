package c99_test

import (
	"fmt"
	"strings"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/c99"
	"github.com/minwidth/minwidth/graph"
)

func ExampleSource() {
	b := graph.NewBuilder(2)
	net := b.Finish(b.Entries(b.Apply(b.Input(), activation.Of(activation.Tanh)))...)
	source, _ := c99.Source(net, "squash")
	fmt.Printf("%s", source[strings.LastIndex(string(source), "void squash("):])
	// Output:
	// void squash(const float *in, float *out)
	// {
	//     float v0[2];
	//     float v1[2];
	//
	//     squash_settle(v0, in, 2);
	//     for (long i = 0; i < 2; i++)
	//         v1[i] = squash_tanh(v0[i]);
	//
	//     for (long i = 0; i < 2; i++)
	//         out[i] = v1[i];
	// }
}
