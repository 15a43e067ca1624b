package storage

import (
	"errors"
	"fmt"
	"io/fs"
	"runtime"
	"syscall"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/vfs"
)

// windowsSharingViolation is ERROR_SHARING_VIOLATION.
const windowsSharingViolation = syscall.Errno(32)

// lockFolder fails with [ErrLocked] only if the lock has another holder. A file system
// without locks, or a folder that cannot be written, gives its own error.
func lockFolder(files vfs.FS, dir string) (*pebble.Lock, error) {
	lock, err := pebble.LockDirectory(dir, files)
	if err == nil {
		return lock, nil
	}
	if isHeld(err) {
		return nil, fmt.Errorf("%w: %s", ErrLocked, dir)
	}
	return nil, fmt.Errorf("cannot lock the store in %s: %w", dir, err)
}

// isHeld reports whether a failure to take the lock means that someone else has it.
func isHeld(err error) bool {
	if _, cannotCreate := errors.AsType[*fs.PathError](err); cannotCreate {
		return false
	}
	if runtime.GOOS == "windows" && errors.Is(err, windowsSharingViolation) {
		return true
	}
	// POSIX allows either number. Pebble has only a text for a holder in this process.
	return errors.Is(err, syscall.EAGAIN) || errors.Is(err, syscall.EACCES) ||
		err.Error() == "lock held by current process"
}
