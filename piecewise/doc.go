// Package piecewise computes exactly with continuous piecewise-linear functions of one
// real variable whose knots and slopes are rational.
//
// A [Func] is defined on the whole line, and is immutable and safe to share between
// goroutines. It is canonical: the slope changes at every knot, so equal functions have
// equal knots. Nothing is rounded, and no argument is kept or changed.
//
// Start from [Affine], [Constant] or [New] and combine. Sums, minima and maxima merge the
// knots of their operands in one pass. [Func.Compose] can multiply their counts:
// [Func.ComposedPieces] and [Func.Bits] tell beforehand what it will cost, and
// [Func.Restrict] drops the knots that do not matter. Then ask about a [Span], a closed
// interval that may be unbounded, with [Func.Range], [Func.SupAbs] or [Func.NonPositive].
package piecewise
