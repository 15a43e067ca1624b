package backup

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// snapshots is the folder in [Scratch] that holds a folder for each snapshot in use.
const snapshots = "snapshots"

// A SnapshotFolder is a place in a home for one snapshot of its store.
type SnapshotFolder struct {
	dir string
	// inUse is shared by all that have a folder. One who can hold it alone knows that
	// the folders there were left by commands that were killed.
	inUse *flock.Flock
}

// NewSnapshotFolder makes an empty folder, and clears away those that are abandoned.
func NewSnapshotFolder(home string) (*SnapshotFolder, error) {
	parent := filepath.Join(home, Scratch, snapshots)
	if err := os.MkdirAll(filepath.Dir(parent), 0o700); err != nil {
		return nil, err
	}
	inUse := flock.New(parent + ".lock")
	alone, err := inUse.TryLock()
	if alone {
		err = errors.Join(os.RemoveAll(parent), inUse.Unlock())
	}
	if err != nil {
		return nil, err
	}
	if err := inUse.RLock(); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return nil, errors.Join(err, inUse.Unlock())
	}
	dir, err := os.MkdirTemp(parent, "")
	if err != nil {
		return nil, errors.Join(err, inUse.Unlock())
	}
	return &SnapshotFolder{dir, inUse}, nil
}

// Name is the folder's path within [Scratch], which is how a server is told of it.
func (f *SnapshotFolder) Name() string { return filepath.Join(snapshots, filepath.Base(f.dir)) }

// Store is the path that the snapshot is to have.
func (f *SnapshotFolder) Store() string { return filepath.Join(f.dir, Store) }

// Remove deletes the folder and its snapshot.
func (f *SnapshotFolder) Remove() error { return errors.Join(os.RemoveAll(f.dir), f.inUse.Unlock()) }
