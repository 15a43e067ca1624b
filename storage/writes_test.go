package storage_test

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/cockroachdb/pebble/v2/vfs/errorfs"

	"github.com/turnfold/turnfold/storage"
)

func TestConcurrentWritesAreAllCounted(t *testing.T) {
	const (
		writerCount = 8
		rowsEach    = 50
	)
	disk := vfs.NewCrashableMem()
	s := must(openOn(disk))
	var writers sync.WaitGroup
	for writer := range writerCount {
		writers.Go(func() { putRows(s, rowsEach*writer, rowsEach*(writer+1)) })
	}
	for i := range 5 {
		dir := fmt.Sprint("snapshot", i)
		check(s.Snapshot(dir))
		snapshot := must(storage.Open(dir, storage.Options{FS: disk, ReadOnly: true}))
		check(snapshot.Close())
	}
	writers.Wait()
	if expectWholeOrRefused(t, "after a crash", imageAfterCrash(disk), writerCount*rowsEach) {
		t.Error("the store is refused")
	}
	check(s.Close())
}

func TestWriteThatCannotBeCountedIsNotAcknowledged(t *testing.T) {
	var broken atomic.Bool
	disk := errorfs.Wrap(vfs.NewMem(), errorfs.InjectorFunc(func(op errorfs.Op) error {
		if broken.Load() && strings.Contains(op.Path, "ACKNOWLEDGED") {
			return syscall.EIO
		}
		return nil
	}))
	s := must(openOn(disk))
	broken.Store(true)
	if err := s.Commit(rows.Put("a", "b")); !errors.Is(err, storage.ErrFailed) {
		t.Errorf("got %v", err)
	}
	check(s.Close())
}

func TestFullDiskIsKnownByTheSystemsOwnError(t *testing.T) {
	full := syscall.ENOSPC
	if runtime.GOOS == "windows" {
		full = syscall.Errno(112) // ERROR_DISK_FULL
	}
	wrapped := errors.Join(io.ErrShortWrite, &os.PathError{Op: "write", Path: "key", Err: full})
	if !storage.IsFull(wrapped) || !storage.IsFull(storage.ErrFull) || storage.IsFull(syscall.EIO) {
		t.Error("a full disk is mistaken")
	}
}
