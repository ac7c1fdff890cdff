// Package atomicfile writes a file whole or not at all.
package atomicfile

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
)

// Write replaces the file at path with data. After a failure, a full disk or a
// kill, the path holds either its earlier contents or all of the new ones. On Windows,
// where [os.Rename] is not atomic, a crash during that last step is the exception.
// An existing file keeps its permissions, and a new one has those that the umask
// allows. A symbolic link stays, and its target is written.
func Write(path string, data []byte) error {
	if err := replace(path, data); err != nil {
		// The wrapper would name the temporary file, which means nothing to the user.
		return fmt.Errorf("cannot write %s: %w", path, cmp.Or(errors.Unwrap(err), err))
	}
	return nil
}

func replace(path string, data []byte) error {
	perm := fs.FileMode(0o666)
	existing, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return err
	case !existing.Mode().IsRegular():
		return errors.New("it is a directory, pipe or device; name an ordinary file")
	default:
		perm = existing.Mode().Perm()
	}

	target := followLinks(path)
	dir, _ := filepath.Split(target)
	name := fmt.Sprintf("%s.%016x.tmp", dir, rand.Uint64())
	temp, link, err := create(name, perm)
	if err != nil {
		return err
	}
	_, err = temp.Write(data)
	if err == nil && existing != nil {
		err = temp.Chmod(perm) // gives back what the umask took
	}
	if err = cmp.Or(err, temp.Sync()); err == nil {
		err = link()
	}
	if err = cmp.Or(err, temp.Close()); err == nil {
		err = os.Rename(name, target)
	}
	if err != nil {
		_ = os.Remove(name) // the first failure is the one to report
	}
	return err
}

// createNamed opens a file that has its name from the start. Unlike os.CreateTemp, it lets
// the system apply the umask.
func createNamed(name string, perm fs.FileMode) (file *os.File, link func() error, err error) {
	file, err = os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	return file, func() error { return nil }, err
}

// followLinks returns the name at the end of a chain of symbolic links, which need
// not exist. It cleans no path, because "link/.." is not the directory that holds link.
func followLinks(path string) string {
	const longestChain = 255 // more than any system follows
	for range longestChain {
		next, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(next) {
			dir, _ := filepath.Split(path)
			next = dir + next
		}
		path = next
	}
	return path
}
