package atomicfile

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// create opens a file that has no name until link is called, so that a kill leaves nothing
// of it. That needs /proc, and a file system that supports it, as NFS does not.
func create(name string, perm fs.FileMode) (file *os.File, link func() error, err error) {
	const descriptors = "/proc/self/fd"
	dir, _ := filepath.Split(name)
	if _, err = os.Stat(descriptors); err == nil {
		file, err = os.OpenFile(dir+".", os.O_WRONLY|unix.O_TMPFILE, perm)
	}
	if err != nil {
		return createNamed(name, perm)
	}
	return file, func() error {
		return unix.Linkat(unix.AT_FDCWD, fmt.Sprintf("%s/%d", descriptors, file.Fd()), unix.AT_FDCWD, name, unix.AT_SYMLINK_FOLLOW)
	}, nil
}
