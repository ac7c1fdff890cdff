// Package budget says how far each output of a network may be from a target, and proves that it is no further.
//
// A [Budget] claims |network - target| ≤ eps + rel·|target| in every output, with an eps and a rel for each.
// The target and its domain are typed, or come from a claims file. [Budget.Certify] puts the claims to package
// claims, so the certificate is one of that kind. Packages train and approximate aim at a budget.
package budget
