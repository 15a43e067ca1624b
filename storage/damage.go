package storage

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"syscall"
	"time"

	"github.com/cockroachdb/pebble/v2"
)

// damageError matches [ErrDamaged]. It wraps no cause, because a decoder's error would make the caller
// blame a file of the user's.
type damageError string

func (d damageError) Error() string      { return string(d) }
func (damageError) Is(target error) bool { return target == ErrDamaged }

func damagef(format string, args ...any) error { return damageError(fmt.Sprintf(format, args...)) }

// damagedValue reports a value that cannot be decoded.
func damagedValue(key string, cause error) error {
	return damagef("the store is damaged at %s: %v", key, cause)
}

func damagedFile(path string) error {
	return damagef("the store's file %s is damaged", filepath.Base(path))
}

// describeDamage names the file behind a failed checksum. Other errors pass unchanged.
func describeDamage(err error) error {
	if info := pebble.ExtractDataCorruptionInfo(err); info != nil {
		return damagedFile(info.Path)
	}
	return err
}

// describeOpenFailure takes any failure to read the store's own files for damage,
// unless it is the machine's. Pebble marks only some of them as corruption.
func describeOpenFailure(err error) error {
	if isMachineFault(err) {
		return err
	}
	return damagef("the store is damaged: %v", err)
}

// isMachineFault reports whether the system refused a call, as for a lack of permission.
func isMachineFault(err error) bool {
	_, hasNumber := errors.AsType[syscall.Errno](err)
	_, hasPath := errors.AsType[*fs.PathError](err)
	return (hasNumber || hasPath) && !errors.Is(err, fs.ErrNotExist)
}

// damagePause keeps a compaction that meets damage, and is tried again at once, from taking a whole core.
const damagePause = 200 * time.Millisecond

// pauseOnDamage replaces Pebble's answer to a failed checksum, which is to exit. The read
// then returns an error.
func pauseOnDamage(pebble.DataCorruptionInfo) { time.Sleep(damagePause) }
