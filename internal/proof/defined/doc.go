// Package defined proves that a target, a network or any graph is defined at every point of a domain.
//
// Interval arithmetic drops the points where an operation is undefined, and by itself cannot tell
// sqrt(x-0.1) on [0.1,1], which is fine, from sqrt(x) on [-1e-30,1], which is not. [Check] settles the
// question once, so that the code which bounds the target may assume the answer.
//
// Each square root, logarithm, quotient, tangent and power is a claim about the sign of an operand.
// It need hold only where its value is needed: under the constraints, and in the branch of a choice
// that is taken. One pass of signs settles most, such as those of LayerNorm and softmax, and one of plain
// intervals most others. An operand that comes out of a network is then bounded by Taylor models.
//
// The claims that are left are decided from the inside out, by splitting the domain into cells with exact ends.
// On a cell the tools are interval arithmetic, the rules of signs, a polynomial normal form in which
// constraints cancel and squares are completed, and monotonicity with exact values at the ends.
//
// A claim is refuted by an exact point, or by a change of sign along a segment inside the domain.
// The question is undecidable in general, so after a fixed amount of work, about a second, the answer is
// an [UnknownError]. That happens when an operand touches zero for a reason that none of the tools
// sees, as in 1/(x^4-4*x^2+4).
//
// Defined does not mean bounded: log(x) is defined where x > 0.
package defined
