// Package hugepages asks Linux for huge pages under the first 32 MiB of the heap. It is imported for
// that effect alone, and does nothing on other systems.
//
// A small problem spends a third of its time in page faults, and one huge page saves 511 of them.
// Many systems give huge pages only to memory that asks, which Go's heap does not.
package hugepages
