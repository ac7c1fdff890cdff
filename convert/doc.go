// Package convert rebuilds a network out of another activation at the same width or with one
// neuron more, and certifies how far that moves it. It also pads a network, and makes its matrices
// full rank.
//
// Each activation is replaced by a width-1 chain from package construct, as in Theorems 14, 16
// and 20 of Yang, Zhou and Zhou and in Hwang's Corollary 12. The steps are:
//
//  1. Enclose the input of every neuron. One that stays in a linear piece of its activation is
//     shifted into the linear piece of the new one, and passes through.
//  2. Estimate by a backward sweep how much each layer's error shows in the outputs, and share
//     eps accordingly.
//  3. Build one chain for each activation of each layer, and lay the chains side by side.
//  4. Hand both networks to package composed.
//
// ReLU and its variants have no kink that can be undone. A network reaches them by way of
// LeakyReLUs, which [composed.Rectified] writes exactly in ReLUs with one neuron more.
//
// Only the last step is trusted: the bound returned is the one that it proves.
package convert
