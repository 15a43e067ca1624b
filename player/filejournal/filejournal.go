// Package filejournal keeps a [player.Journal] in a folder, with a file for each entry.
//
// Use [InHome] for the journal that the commands use, or convert any path to a [Folder].
// Processes may share a folder, if its file system has file locks.
package filejournal

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"github.com/turnfold/turnfold/internal/atomicfile"
	"github.com/turnfold/turnfold/player"
)

// Entries hold secrets, so only their owner may read them.
const (
	folderMode = 0o700
	fileMode   = 0o600
)

// lockSuffix names the empty file that stands beside a party's folder.
const lockSuffix = ".lock"

// A Folder is the path of a journal. It need not exist yet.
type Folder string

var _ player.Journal = Folder("")

// InHome returns the journal of a home.
func InHome(home string) Folder { return Folder(filepath.Join(home, "matches")) }

// path refuses a name that would lead out of the folder.
func (f Folder) path(name string) (string, error) {
	local, err := filepath.Localize(name)
	if err != nil {
		return "", &fs.PathError{Op: "open", Path: name, Err: err}
	}
	return filepath.Join(string(f), local), nil
}

// Lock implements [player.Journal]. All the names of one party share a file lock, which
// the system releases if the process dies. The wait for it cannot be cancelled.
func (f Folder) Lock(_ context.Context, name string) (unlock func() error, err error) {
	party, _, _ := strings.Cut(name, "/")
	folder, err := f.path(party)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(folder, folderMode); err != nil {
		return nil, err
	}
	lock := flock.New(folder + lockSuffix)
	if err := lock.Lock(); err != nil {
		return nil, err
	}
	return lock.Unlock, nil
}

// Open implements [player.Journal].
func (f Folder) Open(_ context.Context, name string) (io.ReadCloser, error) {
	target, err := f.path(name)
	if err != nil {
		return nil, err
	}
	file, err := os.Open(target)
	if err != nil {
		return nil, err
	}
	return file, nil
}

// Write implements [player.Journal]. The file is synced before it takes the entry's name,
// and its folder is synced after. If that last step is not completed, the new entry can be
// read, but a power cut may still undo it.
func (f Folder) Write(_ context.Context, name string, data []byte) error {
	target, err := f.path(name)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(target), folderMode); err != nil {
		return err
	}
	return atomicfile.Write(target, data, fileMode)
}

// Delete implements [player.Journal]. It does not sync the folder.
func (f Folder) Delete(_ context.Context, name string) error {
	target, err := f.path(name)
	if err != nil {
		return err
	}
	err = os.Remove(target)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// List implements [player.Journal]. It leaves out locks, and files that a crash left half written.
func (f Folder) List(ctx context.Context, folder string) ([]string, error) {
	dir, err := f.path(folder)
	if err != nil {
		return nil, err
	}
	files, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var names []string
	for _, file := range files {
		name := path.Join(folder, file.Name())
		switch {
		case file.IsDir():
			within, err := f.List(ctx, name)
			if err != nil {
				return nil, err
			}
			names = append(names, within...)
		case isEntry(name):
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names, nil
}

func isEntry(name string) bool {
	return !strings.HasSuffix(name, lockSuffix) && !strings.HasSuffix(name, atomicfile.PartialSuffix)
}

// Describe implements [player.Journal]. It returns the path of the entry's file.
func (f Folder) Describe(name string) string {
	return filepath.Join(string(f), filepath.FromSlash(name))
}
