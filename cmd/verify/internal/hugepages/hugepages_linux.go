package hugepages

import (
	"iter"
	"syscall"
	"unsafe"
)

const stackBytes = 32 << 20

// ballast is passed by value from a copy, so a frame that has room for the call needs stackBytes.
type ballast [stackBytes * 3 / 8]byte

// The advice holds only for memory that is mapped already, so the heap must first grow, and then be
// free. A large slice would be free only after a collection, which costs more than is saved. A large
// stack is free as soon as its coroutine ends. If the runtime ever does otherwise, only time is lost.
func init() {
	run, _ := iter.Pull(func(func(struct{}) bool) { adviseStack(nil) })
	run()
}

// adviseStack is called with nil, and so touches none of its frame.
//
//go:noinline
func adviseStack(b *ballast) {
	if b != nil {
		carry(*b)
	}
	top := uintptr(unsafe.Pointer(&b)) &^ uintptr(syscall.Getpagesize()-1)
	// A kernel without huge pages refuses, and all goes on as before.
	_, _, _ = syscall.RawSyscall(syscall.SYS_MADVISE, top-stackBytes, stackBytes, syscall.MADV_HUGEPAGE)
}

//go:noinline
func carry(ballast) {}
