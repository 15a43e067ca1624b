// Package filejournal keeps a [player.Journal] in a folder, with a file for each entry.
//
// Use [InHome] for the journal that the commands use, or convert any path to a [Folder].
// Processes may share a folder, if its file system has file locks. Windows and some network
// file systems cannot sync a folder, and there a power cut may undo the latest changes.
package filejournal

import (
	"context"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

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
	return f.entries().open(name)
}

// Write implements [player.Journal].
func (f Folder) Write(_ context.Context, name string, data []byte) error {
	return f.entries().write(name, data)
}

// Delete implements [player.Journal]. It returns nil only once the entry cannot come back.
func (f Folder) Delete(_ context.Context, name string) error { return f.entries().delete(name) }

// List implements [player.Journal]. It leaves out locks, and files that a crash left half written.
func (f Folder) List(_ context.Context, folder string) ([]string, error) {
	return f.entries().list(folder)
}

// Describe implements [player.Journal]. It returns the path of the entry's file.
func (f Folder) Describe(name string) string {
	return filepath.Join(string(f), filepath.FromSlash(name))
}
