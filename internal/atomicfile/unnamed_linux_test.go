package atomicfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/sys/unix"
)

// What the folder holds in the middle of a write is what a kill would leave.
func TestUnnamedFileIsInNoFolderUntilItIsWhole(t *testing.T) {
	dir := t.TempDir()
	probe, err := os.OpenFile(dir, os.O_WRONLY|unix.O_TMPFILE, 0o600)
	if err != nil {
		t.Skipf("this file system has no unnamed files: %v", err)
	}
	check(t, probe.Close())
	path := filepath.Join(dir, "backup.zip")
	check(t, os.WriteFile(path, []byte("old"), 0o644))

	large := make([]byte, 1<<20)
	for _, outcome := range []error{io.ErrShortWrite, nil} {
		err := Stream(path, 0o600, func(w io.Writer) error {
			_, err := w.Write(large)
			check(t, err)
			wantOnly(t, path, "old")
			return outcome
		})
		if !errors.Is(err, outcome) {
			t.Fatalf("got %v, not %v", err, outcome)
		}
	}
	wantOnly(t, path, string(large))
	info, err := os.Stat(path)
	check(t, err)
	if info.Mode().Perm() != 0o600 {
		t.Errorf("a secret has the mode %v", info.Mode())
	}
}
