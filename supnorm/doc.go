// Package supnorm encloses the greatest distance between a network and a target on a domain.
//
// [Certify] answers exactly where it can. Otherwise it bisects the domain, always where the
// bound is worst, and closes a cell once package taylor shows that the error there cannot
// matter. Cells start in float64, and move to ever longer big floats when rounding, and not
// their size, is what keeps them open. A cell whose polynomial is accurate enough hands it
// down to its parts, which spares them the network. Infinite ends are bounded by package
// asymptote.
//
// The upper bound is the greatest over cells that cover the domain, so it is true whenever
// the work stops. The lower bound is the error at one point, confirmed by plain interval
// arithmetic. Every choice in between is a heuristic on which neither bound rests.
//
// With a [Recording], the search also writes down its tree, which package certificate can
// check, a later run can resume, and [Merge] can join with the trees of other shards.
package supnorm
