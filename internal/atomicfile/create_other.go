//go:build !linux

package atomicfile

// A kill in mid-write can leave a hidden temporary file beside the intact earlier one.
var create = createNamed
