// Package number converts between text and exact numbers.
//
// A number means exactly what is typed: [ParseRat] reads 0.1 as one tenth, not
// as the nearest binary fraction. In the other direction, [FormatRat] loses
// nothing, while [FormatDown] and [FormatUp] round in a known direction, so a
// printed bound is still a bound. [Simplest] and [ShortestDecimal] pick a
// readable number out of a range, and [Max] and [Min] one of two numbers.
package number
