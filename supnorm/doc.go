// Package supnorm encloses the greatest distance between a network and a target, or another
// network, on a domain: in real arithmetic, or as float32 runs them.
//
// [Certify] answers exactly where it can. Otherwise it hands the distance to the one branch and
// bound, which encloses it by Taylor models on ever smaller cells. Infinite ends are bounded by package
// asymptote.
//
// The upper bound is the greatest over cells that cover the domain, so it is true whenever
// the work stops. The lower bound is the error at one point, confirmed by plain interval
// arithmetic. Every choice in between is a heuristic on which neither bound rests.
//
// Two networks are also compared layer by layer, which serves with hundreds of inputs. So are a
// network and its run in float32, which gives an [Allowance]. [Promise] carries a result over to a
// copy with rounded weights.
//
// With a [Recording], the search also writes down its tree, which package certificate can
// check, a later run can resume, and [Merge] can join with the trees of other shards.
package supnorm
