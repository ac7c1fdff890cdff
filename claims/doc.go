// Package claims decides whether claims about networks hold throughout a domain, and encloses the
// ranges of expressions.
//
// Package [github.com/minwidth/minwidth/claims/spec] compiles the text, and [Prove] answers it. Each
// claim, and each end of a range, is the sup of some excess, and gets a branch and bound of its own.
// They take turns by counted work, so a hard one does not starve the rest. A claim that only bounds
// an expression whose range is asked for is decided by that range, if it can be.
//
// A run can leave a certificate, which package certificate checks, a later run resumes, and [Merge]
// joins with those of other shards.
package claims
