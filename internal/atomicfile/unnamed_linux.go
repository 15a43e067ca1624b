package atomicfile

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// createUnnamed returns a file that vanishes with the process, unless giveName is called.
func createUnnamed(name string, perm fs.FileMode) (f *os.File, giveName func() error, err error) {
	// Only /proc lets an ordinary user name such a file.
	if _, err := os.Stat("/proc/self/fd"); err != nil {
		return createNamed(name, perm)
	}
	f, err = os.OpenFile(filepath.Dir(name), os.O_WRONLY|unix.O_TMPFILE, perm)
	if err != nil {
		return createNamed(name, perm) // exFAT and NFS have no such files
	}
	return f, func() error {
		unnamed := fmt.Sprint("/proc/self/fd/", f.Fd())
		return unix.Linkat(unix.AT_FDCWD, unnamed, unix.AT_FDCWD, name, unix.AT_SYMLINK_FOLLOW)
	}, nil
}
