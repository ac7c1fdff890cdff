package atomicfile

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Check reports, before any work is done, what would keep [Write] from writing at path.
func Check(path string) error {
	info, err := os.Stat(path)
	switch {
	case path == "":
		return errors.New("the name is empty; name a file")
	case err == nil && !info.Mode().IsRegular():
		return fmt.Errorf("%s is a folder, a pipe or a device; name a plain file", path)
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	folder, _ := destination(path)
	probe, err := os.CreateTemp(folder, probePattern)
	if err != nil {
		return fmt.Errorf("cannot write in %s: %w; name a folder that exists and is writable", folder, errors.Unwrap(err))
	}
	return errors.Join(probe.Close(), os.Remove(probe.Name()))
}

const probePattern = ".verify-*"

// Same reports whether two paths lead to one file, or would once it is written.
func Same(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if errA == nil || errB == nil {
		return errA == nil && errB == nil && os.SameFile(infoA, infoB)
	}
	folderA, nameA := destination(a)
	folderB, nameB := destination(b)
	infoA, errA = os.Stat(folderA)
	infoB, errB = os.Stat(folderB)
	if errA != nil || errB != nil || !os.SameFile(infoA, infoB) {
		return false
	}
	return nameA == nameB || confuses(folderA, nameA, nameB)
}

// destination returns the folder and the name of the file that [Write] would write.
func destination(path string) (folder, name string) {
	folder, name = filepath.Split(followLinks(path))
	return cmp.Or(folder, "."), name
}

// confuses reports whether a folder takes two names for one. Whether letter case or the spelling
// of an accent counts is up to the file system, so it is asked, in a scratch folder.
func confuses(folder, a, b string) bool {
	scratch, err := os.MkdirTemp(folder, probePattern)
	if err != nil {
		return false // nothing can be written there
	}
	defer os.RemoveAll(scratch)
	scratch += string(filepath.Separator) // Join would clean away a "link/.."
	if os.WriteFile(scratch+a, nil, 0o600) != nil {
		return false
	}
	_, err = os.Stat(scratch + b)
	return err == nil
}
