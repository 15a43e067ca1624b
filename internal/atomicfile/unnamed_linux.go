package atomicfile

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// openFiles has a link to each file that this process has open. An ordinary user has no
// other way to give a name to an unnamed file.
const openFiles = "/proc/self/fd"

// createUnnamed returns a file that vanishes with the process until it is linked to its name.
// Where that cannot be done, it creates a named file.
func createUnnamed(name string, perm fs.FileMode) (*tempFile, error) {
	if _, err := os.Stat(openFiles); err != nil {
		return createNamed(name, perm)
	}
	f, err := os.OpenFile(filepath.Dir(name), os.O_WRONLY|unix.O_TMPFILE, perm)
	if err != nil {
		return createNamed(name, perm) // exFAT and NFS have no unnamed files.
	}
	return &tempFile{File: f, name: name, isUnnamed: true}, nil
}

// link gives an unnamed file its name.
func (f *tempFile) link() error {
	unnamed := fmt.Sprintf("%s/%d", openFiles, f.Fd())
	return unix.Linkat(unix.AT_FDCWD, unnamed, unix.AT_FDCWD, f.name, unix.AT_SYMLINK_FOLLOW)
}
