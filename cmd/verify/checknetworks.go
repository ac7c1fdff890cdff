package main

import (
	"github.com/urfave/cli/v2"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/internal/proof/twin"
	"github.com/minwidth/minwidth/network"
)

// namedNetworks are those of check's --net and --against. Either may be nil.
type namedNetworks struct{ net, against *network.Network }

func readNamedNetworks(c *cli.Context) (named namedNetworks, err error) {
	if named.net, err = parseNetwork(c, "net"); err != nil {
		return named, err
	}
	named.against, err = parseNetwork(c, "against")
	return named, err
}

// confirm compares them with the two networks of a claim, which may lack either.
func (n namedNetworks) confirm(net, against []byte) error {
	switch {
	case n.net != nil && !denotes(net, n.net):
		return &certificate.InvalidError{Reason: "the claim is not about the network that --net names"}
	case n.against != nil && !denotes(against, n.against):
		return &certificate.InvalidError{Reason: "the claim is not a comparison with the network that --against names"}
	}
	return nil
}

func denotes(text []byte, net *network.Network) bool {
	own, err := network.ParseJSON(text)
	return err == nil && twin.Identical(own, net)
}
