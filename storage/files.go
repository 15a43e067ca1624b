package storage

import (
	"errors"
	"io"
	"io/fs"
	"strings"

	"github.com/cockroachdb/pebble/v2/vfs"
)

// folderPermissions keep the store to its owner.
const folderPermissions = 0o700

// orderedFS makes a manifest's name durable as soon as it is created. Pebble v2.1
// syncs the folder only once a marker names the manifest, so a loss of power can keep
// the marker without it, and the store never opens again.
// See https://github.com/cockroachdb/pebble/pull/5915.
type orderedFS struct{ vfs.FS }

func (o orderedFS) Create(path string, category vfs.DiskWriteCategory) (vfs.File, error) {
	f, err := o.FS.Create(path, category)
	if err != nil {
		return nil, err
	}
	if !strings.HasPrefix(o.PathBase(path), "MANIFEST-") {
		return f, nil
	}
	if err := syncDir(o.FS, o.PathDir(path)); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}

func (o orderedFS) Unwrap() vfs.FS { return o.FS }

// makeDir is a MkdirAll that survives a loss of power. Pebble syncs only the folders
// that it makes itself, and the lock needs this one first.
func makeDir(files vfs.FS, dir string) error {
	parent := files.PathDir(dir)
	_, err := files.Stat(dir)
	isNew := errors.Is(err, fs.ErrNotExist) && parent != dir
	if !isNew {
		return files.MkdirAll(dir, folderPermissions)
	}
	if err := makeDir(files, parent); err != nil {
		return err
	}
	if err := files.MkdirAll(dir, folderPermissions); err != nil {
		return err
	}
	return syncDir(files, parent)
}

func syncDir(files vfs.FS, dir string) error {
	f, err := files.OpenDir(dir)
	if err != nil {
		return err
	}
	err = f.Sync()
	return errors.Join(err, f.Close())
}

// replaceFile puts a new, synced file at a path. Its name is durable only once the folder is synced too.
func replaceFile(files vfs.FS, path string, data []byte) error {
	temporary := path + ".new"
	f, err := files.Create(temporary, vfs.WriteCategoryUnspecified)
	if err != nil {
		return err
	}
	_, writeErr := f.Write(data)
	syncErr := f.Sync()
	closeErr := f.Close()
	if err := errors.Join(writeErr, syncErr, closeErr); err != nil {
		return err
	}
	return files.Rename(temporary, path)
}

func readFile(files vfs.FS, path string) ([]byte, error) {
	f, err := files.Open(path)
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(f)
	return data, errors.Join(err, f.Close())
}
