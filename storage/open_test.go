package storage_test

import (
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/turnfold/turnfold/storage"
)

func TestLaterFormatIsRefusedUntouched(t *testing.T) {
	dir := t.TempDir()
	db := must(pebble.Open(dir, &pebble.Options{FormatMajorVersion: pebble.FormatNewest}))
	check(db.Set([]byte("version"), []byte("3"), pebble.Sync))
	check(db.Close())

	before := contentsOf(dir)
	if _, err := storage.Open(dir, storage.Options{}); !errors.Is(err, storage.ErrVersion) {
		t.Errorf("got %v", err)
	}
	if !maps.Equal(contentsOf(dir), before) {
		t.Error("the files have changed")
	}
}

func contentsOf(dir string) map[string]string {
	files := map[string]string{}
	for _, path := range must(filepath.Glob(filepath.Join(dir, "*"))) {
		files[path] = string(must(os.ReadFile(path)))
	}
	return files
}

// An unlockableDisk fails to take any lock, with the error that it is given.
type unlockableDisk struct {
	vfs.FS
	err error
}

func (d unlockableDisk) Lock(string) (io.Closer, error) { return nil, d.err }

func TestOnlyAHeldLockReadsAsInUse(t *testing.T) {
	cases := []struct {
		cause  error
		isHeld bool
	}{
		{syscall.EAGAIN, true},
		{syscall.EACCES, true},
		{syscall.ENOLCK, false},
		{syscall.ENOSYS, false},
		{syscall.EIO, false},
		{&os.PathError{Op: "open", Path: "LOCK", Err: syscall.EACCES}, false},
	}
	for _, c := range cases {
		_, err := openOn(unlockableDisk{FS: vfs.NewMem(), err: c.cause})
		if errors.Is(err, storage.ErrLocked) != c.isHeld {
			t.Errorf("%v gives %v", c.cause, err)
		}
		if !c.isHeld && !errors.Is(err, c.cause) {
			t.Errorf("%v is hidden by %v", c.cause, err)
		}
	}
}
