package keydir

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/turnfold/turnfold/internal/atomicfile"
)

// A Writer holds the folder's lock, and so has the sole right to add keys and change
// manifests. It stages key files, publishes them, and writes the manifest last.
//
// A crash before the manifest is written leaves either staged files, which the next
// Writer clears away, or whole key files that no set names.
type Writer struct {
	dir    Dir
	unlock func()
}

// Begin takes the folder's lock. If another holds it, Begin calls onWait, unless that is
// nil, and waits. The caller must call [Writer.End].
func (d Dir) Begin(ctx context.Context, onWait func()) (*Writer, error) {
	for _, folder := range []string{setsFolder, keysFolder} {
		if err := os.MkdirAll(d.path(folder), dirPerm); err != nil {
			return nil, err
		}
	}
	unlock, err := lock(ctx, d.path(lockFile), onWait)
	if err != nil {
		return nil, fmt.Errorf("lock %s: %w", d.path(lockFile), err)
	}
	w := &Writer{dir: d, unlock: unlock}
	if err := w.clearStaging(); err != nil {
		w.End()
		return nil, err
	}
	return w, nil
}

func (w *Writer) clearStaging() error {
	staging := w.dir.path(stagingFolder)
	if err := os.RemoveAll(staging); err != nil {
		return err
	}
	return os.Mkdir(staging, dirPerm)
}

// End discards whatever is still staged, and releases the lock.
func (w *Writer) End() {
	_ = os.RemoveAll(w.dir.path(stagingFolder)) // If this fails, the next Writer tries again.
	w.unlock()
}

// Stage writes a key file where no reader looks. A key is named by its contents, so fill
// returns the name once it has written them.
func (w *Writer) Stage(fill func(io.Writer) (file string, err error)) error {
	var file string
	unnamed := w.dir.path(stagingFolder, "unnamed")
	err := atomicfile.Stream(unnamed, filePerm, func(out io.Writer) (err error) {
		file, err = fill(out)
		return err
	})
	if err != nil {
		return err
	}
	return os.Rename(unnamed, w.dir.path(stagingFolder, file))
}

// Publish moves a staged file to where readers find it.
func (w *Writer) Publish(file string) error {
	return atomicfile.Move(w.dir.path(stagingFolder, file), w.dir.KeyPath(file))
}

// WriteManifest creates or replaces a set's manifest, whole or not at all.
func (w *Writer) WriteManifest(set string, text []byte) error {
	return atomicfile.Write(w.dir.ManifestPath(set), text, filePerm)
}
