package main

import "github.com/minwidth/minwidth/network"

// readNetwork reads the network that a command names.
func readNetwork(path string) (*network.Network, error) { return network.ReadFile(path) }
