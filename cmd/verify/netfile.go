package main

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/minwidth/minwidth/c99"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/network/onnx"
)

// readNetwork reads the network that a command names, and makes each of its files an input.
func readNetwork(ctx context.Context, path string) (graph.Function, error) {
	return readInTime(ctx, func(path string) (graph.Function, error) {
		net, external, err := loadNetwork(path)
		if err != nil {
			return nil, err
		}
		return net, filesOf(ctx).addInputs(external...)
	}, path)
}

// parseNetwork reads the network that a flag names, and returns nil if the flag is absent.
func parseNetwork(c *cli.Context, flag string) (graph.Function, error) {
	return parseFlag(c, flag, func(path string) (graph.Function, error) { return readNetwork(c.Context, path) })
}

// parseChain is parseNetwork for a command that needs a chain of layers.
func parseChain(c *cli.Context, flag string) (*network.Network, error) {
	return parseFlag(c, flag, func(path string) (*network.Network, error) {
		net, err := readNetwork(c.Context, path)
		if err != nil {
			return nil, err
		}
		return chainIn(path, net)
	})
}

// chainIn returns a file's network as a chain of layers, or says which node breaks it.
func chainIn(path string, net graph.Function) (*network.Network, error) {
	chain, err := network.Chain(net)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return chain, nil
}

// loadNetwork takes a name that does not end in .onnx for JSON, so that a pipe will do.
func loadNetwork(path string) (net graph.Function, external []string, err error) {
	if isONNX(network.Uncompressed(path)) {
		return onnx.ReadFunction(path)
	}
	net, err = network.ReadFunction(path)
	return net, nil, err
}

// parseNetworkOutput declares --out, so that a slip in it shows before the work and not after.
func parseNetworkOutput(c *cli.Context) (string, error) {
	return parseOutput(c, "out", func(path string) error { return checkNetworkExtension(path, "") })
}

// parseDeliveredOutput is parseNetworkOutput for a command that calls [deliver], and so also writes C.
func parseDeliveredOutput(c *cli.Context) (string, error) {
	return parseOutput(c, "out", func(path string) error {
		if !isC(path) {
			return checkNetworkExtension(path, ", or .c for C code")
		}
		_, err := c99.NameOf(path)
		return err
	})
}

func checkNetworkExtension(path, others string) error {
	if !isONNX(path) && !hasExtension(path, ".json") {
		return fmt.Errorf("%s: the extension chooses the format; end the name with .json or .onnx%s", path, others)
	}
	return nil
}

// writeNetwork writes in the format that the extension names, unless the rule, which may be nil,
// keeps an earlier file. ONNX holds float32, so what is claimed of such a file must be proved of
// the network that onnx.Round returns.
func writeNetwork(ctx context.Context, path string, net graph.Function, rule networkRule) error {
	return filesOf(ctx).write(path, rule.against(net), func(path string) error {
		if isONNX(path) {
			return onnx.WriteFile(path, net)
		}
		return network.WriteFile(path, net)
	})
}

func isONNX(path string) bool { return hasExtension(path, ".onnx") }

func hasExtension(path, extension string) bool {
	return strings.EqualFold(filepath.Ext(path), extension)
}
