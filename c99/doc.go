// Package c99 writes a network as one file of C99, which uses no heap, no libm and no mutable global.
//
// [Lower] spells the network in the few operations that have C code, and [Source] writes one loop for
// each node of that graph. The code thus is the lowered graph, run as [Runtime] describes, and the
// float32 twin of package taylor bounds its error. supnorm.AllowanceIn returns that bound.
//
// A compiler may fuse any product into a sum. Within a sum that only leaves a rounding out, and the
// errors of the functions hold for every such choice. Across nodes it would give one value two
// errors, so a node that may end in a product passes through a volatile.
package c99
