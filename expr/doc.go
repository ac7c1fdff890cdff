// Package expr reads constants, target functions and domains, and evaluates them rigorously.
//
// A number means exactly what is typed, so 0.1 is one tenth. A [Const] holds one, or an irrational
// value such as sqrt(2), and encloses it at any precision. A [Program] is a function as straight-line
// code. A [Domain] is a box cut down by constraints. Each prints as text that reads back.
//
// # Expressions
//
//	variables    x y z, or x1 x2 ...
//	constants    0.1 1e-9 pi e
//	operators    + - * / and ^ or **; -x^2 is -(x^2), and 2^3^2 is 512
//	functions    exp expm1 log (or ln) log1p log2 log10 sqrt cbrt reciprocal abs erf erfc
//	             sin cos tan sinc asin acos atan sinh cosh tanh asinh acosh atanh, or arcsin and so on
//	             pow(x,y) atan2(y,x), and min, max and hypot of two or more
//	activations  relu(x), leakyrelu:0.1(x) or leakyrelu(x,0.1), clip(x,0,inf), gelu:tanh(x), ...
//
// Letter case and spaces do not matter, and − × · ÷ π ∞ ≤ ≥ and superscripts are understood.
// A product needs its *. A power whose exponent is a whole constant takes any base, and 0^0 is 1.
// Any other power needs a positive base, or base 0 and a positive exponent.
//
// A target is expressions joined by ";", one for each output; or an activation, which applies to each
// input; or rot:K, which keeps a point's radius and multiplies its angle by K. The two outputs of
// rot:K are rotx:K(x,y) and roty:K(x,y).
//
// # Domains
//
//	-9,inf   [-9, inf)   [-pi,pi]   [-1,1]x[0,2]   [-1,1]^784   disk   [0,1]^2 where x+y<=1
//
// Constraints use <=, <, >=, > and =, and may be chained as in 0<=x+y<=1. Only a domain with one
// input may be unbounded. A finite end belongs to its side, so a round bracket there is refused:
// a strict constraint leaves an end out.
//
// # Limits
//
// See [MaxNesting], [MaxLength] and [MaxInputs]. Whole exponents go up to 2^31-1, and constant
// expressions up to about 1e39000.
package expr
