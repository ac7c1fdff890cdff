// Package interval is interval arithmetic on big floats, at any precision.
//
// There is one contract: the result of an operation contains its true value at every
// point of its operands where it is defined.
//
// As in math/big, the receiver takes the result and is returned, may be an operand, and
// fixes the precision. Reusing it saves allocation. Goroutines may share operands.
//
// # Undefined points
//
// Points outside a function's domain are dropped, as in IEEE 1788: the square root of
// [-5,25] is [0,5], and that of [-5,-1] is empty. Such a result, and all that is computed
// from it, reports false from [Interval.Defined]. Check that before resting a proof on it.
// False means "not shown to be defined": a narrower operand may settle the question.
//
// # Tightness
//
// Sums, products, quotients and square roots are the tightest possible. An end of any
// other function is within two units in the last place of that, relative to its own
// size: also near the zeros of Expm1, Log, Log1p, Sin, Cos, Tan, Atan, Tanh and Erf, and in
// the tail of Erfc. Values such as exp 0, log 1, sin 0 and 4^1.5 are exact.
//
// # Range
//
// Ends may be infinite, meaning that the interval is unbounded; infinity is never a
// member. Finite ends lie between 2^-(2^29) and 2^(2^29) in size, or are 0, and anything
// further out is rounded outward. So exp(-1e300) is [0, 2^-(2^29)]: compare such an end
// as a float, because as a rational or in decimal it fills many megabytes.
package interval
