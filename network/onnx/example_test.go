package onnx_test

import (
	"fmt"

	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/network/onnx"
)

func ExampleRound() {
	net, _ := network.ParseJSON([]byte(`{"format": "minwidth-network", "version": 1, "layers": [
		{"weights": [[0.1]], "bias": [2], "activation": "relu"}]}`))
	rounded, moved, _ := onnx.Round(net)
	fmt.Println(rounded.Layers[0].Weights[0])
	fmt.Println(moved)
	// Output:
	// 0.100000001490116119384765625
	// rounding to float32 moved 1 of 2 numbers, by at most 1.5e-9 (relative 1.5e-8)
}
