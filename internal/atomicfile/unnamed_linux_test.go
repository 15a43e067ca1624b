package atomicfile_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/turnfold/turnfold/internal/atomicfile"
)

// What the folder holds in the middle of a write is what a kill would leave.
func TestUnnamedFileIsInNoFolderUntilItIsWhole(t *testing.T) {
	dir := t.TempDir()
	probe, err := os.OpenFile(dir, os.O_WRONLY|unix.O_TMPFILE, 0o600)
	if err != nil {
		t.Skipf("this file system has no unnamed files: %v", err)
	}
	path := filepath.Join(dir, "backup.zip")
	if err := errors.Join(probe.Close(), os.WriteFile(path, []byte("old"), 0o644)); err != nil {
		t.Fatal(err)
	}
	expectOnly := func(size int64) {
		t.Helper()
		entries, _ := os.ReadDir(dir)
		if info, err := os.Stat(path); err != nil || info.Size() != size || len(entries) != 1 {
			t.Fatalf("the folder has %v, and not one file of %d bytes", entries, size)
		}
	}
	const size = 1 << 20
	for _, outcome := range []error{io.ErrShortWrite, nil} {
		err := atomicfile.Stream(path, 0o600, func(w io.Writer) error {
			_, err := w.Write(make([]byte, size))
			expectOnly(3)
			return errors.Join(err, outcome)
		})
		if !errors.Is(err, outcome) {
			t.Fatalf("got %v, not %v", err, outcome)
		}
	}
	expectOnly(size)
	if info, _ := os.Stat(path); info.Mode().Perm() != 0o600 {
		t.Errorf("a secret has the mode %v", info.Mode())
	}
}
