package certificate

import (
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/proof/twin"
	"github.com/minwidth/minwidth/network"
)

// confirm compares the networks in the options with those of a claim, which may lack either.
func (o Options) confirm(net, against []byte) error {
	switch {
	case o.Net != nil && !denotes(net, o.Net):
		return invalid("the claim is not about the network that --net names")
	case o.Against != nil && !denotes(against, o.Against):
		return invalid("the claim is not a comparison with the network that --against names")
	}
	return nil
}

func denotes(text []byte, net graph.Function) bool {
	own, err := readNetwork(text)
	if _, isChain := own.(*network.Network); isChain {
		net, err = network.Chain(net) // as it was written
	}
	return err == nil && twin.Identical(own, net)
}

// confirmFloat32 checks that the claim's allowance, which speaks of layers, covers the files from
// which the networks in the options were read.
func (o Options) confirmFloat32(claim *Claim) error {
	if claim.Arithmetic == C99 {
		return nil // the code runs the graph, and not the file
	}
	var files []graph.Function
	if o.Net != nil && claim.Allowance != "" {
		files = append(files, o.Net)
	}
	if o.Against != nil && claim.BothFloat32 {
		files = append(files, o.Against)
	}
	for _, file := range files {
		source := file.Graph().Source
		if err := source.Float32Error(); err != nil {
			return &InvalidError{err.Error()}
		}
		if source.Roundings > claim.ConstantRoundings {
			return invalid("the allowance does not cover the constants that the file computes; certify that file")
		}
	}
	return nil
}
