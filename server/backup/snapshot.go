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
	// inUse is a shared lock, which each command holds for as long as it has a folder.
	inUse *flock.Flock
}

// NewSnapshotFolder makes an empty folder, and clears away those that are abandoned.
func NewSnapshotFolder(home string) (*SnapshotFolder, error) {
	parent := filepath.Join(home, Scratch, snapshots)
	if err := os.MkdirAll(filepath.Dir(parent), folderMode); err != nil {
		return nil, err
	}
	inUse := flock.New(parent + ".lock")
	if err := clearAbandoned(parent, inUse); err != nil {
		return nil, err
	}
	if err := inUse.RLock(); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(parent, folderMode); err != nil {
		return nil, errors.Join(err, inUse.Unlock())
	}
	dir, err := os.MkdirTemp(parent, "")
	if err != nil {
		return nil, errors.Join(err, inUse.Unlock())
	}
	return &SnapshotFolder{dir: dir, inUse: inUse}, nil
}

// clearAbandoned removes every snapshot if no command holds the lock. Any that are there
// were then left by commands that were killed.
func clearAbandoned(parent string, inUse *flock.Flock) error {
	alone, err := inUse.TryLock()
	if err != nil || !alone {
		return err
	}
	err = os.RemoveAll(parent)
	return errors.Join(err, inUse.Unlock())
}

// Name is the folder's path within [Scratch], which is how a server is told of it.
func (f *SnapshotFolder) Name() string { return filepath.Join(snapshots, filepath.Base(f.dir)) }

// Store is the path that the snapshot is to have.
func (f *SnapshotFolder) Store() string { return filepath.Join(f.dir, Store) }

// Remove deletes the folder and its snapshot.
func (f *SnapshotFolder) Remove() error {
	err := os.RemoveAll(f.dir)
	return errors.Join(err, f.inUse.Unlock())
}
