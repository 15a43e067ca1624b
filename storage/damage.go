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

// damage is an error that matches [ErrDamaged]. It wraps no cause, since the error of
// a decoder would be taken to blame a user's file.
type damage string

func (d damage) Error() string      { return string(d) }
func (damage) Is(target error) bool { return target == ErrDamaged }

func damagef(format string, args ...any) error { return damage(fmt.Sprintf(format, args...)) }

// damaged reports a value that cannot be decoded.
func damaged(key string, cause error) error {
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

// pauseOnDamage replaces Pebble's answer to a failed checksum, which is to exit. The read
// then returns an error. The pause is for a compaction, which is tried again at once.
func pauseOnDamage(pebble.DataCorruptionInfo) { time.Sleep(200 * time.Millisecond) }
