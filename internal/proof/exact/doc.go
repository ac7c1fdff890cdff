// Package exact answers those questions about sup |network - target| that need no rounding.
//
// [Sup] serves problems with one input in which network, target and constraints are all
// piecewise linear with rational constants. It returns the sup as a rational, so a tie with
// a claimed bound is decided.
//
// [ConstantDifference] serves any number of inputs. It recognises a network that is its
// target written another way, whose error of zero no subdivision could ever prove.
//
// Both do a bounded amount of work, counted and not timed so that every machine gives the
// same answer. A result of false says nothing about the problem: use another method.
package exact
