// Package chain certifies deep width-1 networks of ELU, CELU and SELU layers against a
// piecewise-linear target, in big floats and in time close to linear in the depth. It also
// computes the chain of Yang, Zhou and Zhou's Appendix B.3, which is of this kind.
//
// # Which networks
//
// If every layer keeps the orientation of the input, the network is an affine image of
// Φ = f_n ∘ … ∘ f_1, where layer j has a knee t_j and positive c_j and r_j:
//
//	f_j(y) = y                                 for y ≥ t_j,
//	f_j(y) = t_j + c_j·expm1(r_j·(y - t_j))    for y < t_j.
//
// [Certify] finds these numbers exactly, checks that t_1 ≥ t_2 ≥ … ≥ t_n, and declines any
// other network.
//
// # Why the bounds hold
//
// Φ is continuous and increasing. A value that one layer leaves alone is left alone by all
// later ones, and a value below a knee stays below it. So Φ(x) lies in [t_{j+1}, t_j]
// exactly where it equals F_j(x), the composition of the first j exponential branches.
// Call that stretch piece j. Splitting off the floor a_j = F_j(-∞) gives
//
//	F_j(x) = a_j + m_j·W_j(x),    W_1 = exp(r_1·(x - t_1)),    W_j = expm1(r_j·m_{j-1}·W_{j-1}),
//
// with m_1 = c_1, m_j = c_j·exp(r_j·(a_{j-1} - t_j)) and a_j = t_j - c_j + m_j. Hence W_j is a
// power series in exp(r_1·x) with positive coefficients, and every derivative of F_j is
// positive on the whole line. Against a line T of positive slope:
//
//   - F_j lies above each of its tangents, so one value and one slope bound T - Φ on the
//     whole piece, and the bound is sharp at the peak.
//   - Φ - T is convex on the piece, so it is largest at a kink, where Φ is a knee, or at an
//     end of the interval. F_j″ increases, so one value, slope and curvature bound how far
//     to the left the kink can be.
//
// Against any other line Φ - T is monotone, and the ends decide, an infinite one by its
// limit. Newton's method only chooses where to look. The lower bound is always a plain
// interval evaluation of the layers at the witness.
//
// # Why it is fast
//
// W_j is made of positive numbers by sums and products, so it is enclosed by computing it
// once rounded down and once rounded up, and it loses few digits. The floors do lose about
// 1.44 bits for each unit of length of the interval, but they are computed only once. Runs of
// 16, 32, 64, … layers are composed once into truncated series, which are accurate wherever
// the run is short compared with its distance from the piece. An evaluation thus takes a
// logarithmic number of runs. A rough pass over all the pieces, in floats of one word,
// discards most of them.
package chain
