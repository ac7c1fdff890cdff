// Package search is the one branch and bound. It encloses the sup of a problem's excess.
//
// A [Search] bisects a box, always where the bound is greatest, and closes a cell once its bound
// meets the [Goal]. Cells are bounded in batches, by Taylor models unless the caller brings another
// method. They start in float64, and move to double-doubles and then to ever longer big floats when rounding,
// and not their size, is what keeps them open. A cell whose polynomial is accurate enough hands it down to its
// parts. Ties, which no rounded bound can show, are left to package direct.
//
// The upper bound is the greatest over cells that cover the box, so it is true whenever the work
// stops. The lower bound is the excess at one point. Every choice in between is a heuristic on which
// neither rests. The caller must know that the problem is defined on its domain.
//
// A search can record its tree, which package certificate checks, a later search resumes, and
// [Overlay] joins with the trees of other shards.
package search
