//go:build !wasm

package keydir

import (
	"context"
	"time"

	"github.com/gofrs/flock"
)

const lockRetryDelay = 50 * time.Millisecond

// lock takes the operating system's lock on a file, which the end of the process releases too.
func lock(ctx context.Context, path string, onWait func()) (unlock func(), err error) {
	file := flock.New(path, flock.SetPermissions(filePerm))
	isLocked, err := file.TryLock()
	if err != nil {
		return nil, err
	}
	if !isLocked {
		if onWait != nil {
			onWait()
		}
		if _, err := file.TryLockContext(ctx, lockRetryDelay); err != nil {
			return nil, err
		}
	}
	return func() { _ = file.Unlock() }, nil
}
