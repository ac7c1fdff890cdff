// Package composed checks that one network is close to another, when the new one is the old one
// with each activation replaced by a one-dimensional chain of layers. The work grows with the
// size of the networks and not with the dimension of their domain.
//
// A [Proof] only says where the chains are. [Check] reads them off the new network, and uses
// rationals and outward-rounded big floats alone.
//
// # Why the bound holds
//
// Let a neuron of the old network compute a = σ(z), and let its chain g compute a′ = g(z′).
// By induction over the layers the checker encloses z, and the differences z′ - z and a′ - a:
//
//	z′ - z = W·(a′ - a of the layer before) + drift,
//	a′ - a = (g(z′) - σ(z′)) + s·(z′ - z),   s a slope of σ between z and z′.
//
// The drift is what the new matrix adds by differing from the old one, and is often exactly 0.
// The gap g - σ is a function of one variable, bounded on the range of z′. Where a [Part]
// names a line ℓ of slope s, the second equation is replaced by
//
//	a′ - a = (g(z′) - ℓ(z′)) + s·(z′ - z) + (ℓ(z) - σ(z)),
//
// so a neuron that stays in one linear piece costs nothing, even if it touches the kink.
// Values and differences are carried as zonotopes, which lose nothing in a linear map.
package composed
