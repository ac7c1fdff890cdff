// Package network holds fully connected networks with exact weights, evaluates
// them rigorously, and reads and writes their files.
//
// A [Network] is a chain of layers, each x ↦ activation(W x + b). It stands for
// a function on the reals: a weight written 0.1 is one tenth, and one written
// "1/sqrt(2)" is that irrational number. [Network.At] evaluates it at a point,
// exactly where it can, and [Network.Enclose] bounds it on a box.
//
// # The JSON format
//
//	{"format": "minwidth-network", "version": 1, "layers": [
//	  {"weights": [[1]], "bias": ["1/9"], "activation": "leakyrelu:0.1"},
//	  {"weights": [[1]], "bias": ["-1/15"], "activation": "identity"}
//	]}
//
// Each row of "weights" belongs to one output of the layer. A number is a JSON
// number, or a string with a number or a constant expression. "activation" is
// one name, or a list with one per neuron.
//
// All the keys shown are required, in any order and letter case. The keys name,
// title, description, comment, note, notes, source, author, license, meta and
// metadata, and those that begin with _ or $, are ignored. Any other key is an
// error, since it might be meant to change the function. The text is UTF-8, or
// UTF-16 with a byte order mark. A diagonal layer with "_scaling": true is read
// with [Layer.Scaling] set.
//
// Version 2 lists the nodes of any [graph.Graph], as docs/formats.md describes.
// [Parse], [ReadFunction], [Marshal] and [WriteFile] take any network, and
// [Chain] says which node keeps one from being a [Network].
package network
