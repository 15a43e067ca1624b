package filejournal

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/turnfold/turnfold/internal/atomicfile"
)

// entries are the files of a journal.
//
// A change to a folder can be seen at once, but a power cut may undo it until the folder has been synced.
// A writer can fail or die between the two, and a player then acts on what it finds. So readers sync
// each folder too, after they have looked and before they answer.
type entries struct {
	root    Folder
	syncDir func(dir string) error
}

func (f Folder) entries() entries { return entries{root: f, syncDir: atomicfile.SyncDir} }

func (e entries) open(name string) (io.ReadCloser, error) {
	target, err := e.root.path(name)
	if err != nil {
		return nil, err
	}
	file, err := os.Open(target)
	if err != nil {
		return nil, err
	}
	if err := e.syncDir(filepath.Dir(target)); err != nil {
		_ = file.Close()
		// The cause is not wrapped, since it must never seem to say that there is no entry.
		return nil, fmt.Errorf("cannot make sure that %s is on the disk: %s", target, err.Error())
	}
	return file, nil
}

func (e entries) write(name string, data []byte) error {
	target, err := e.root.path(name)
	if err != nil {
		return err
	}
	// The folders come first, so those of an entry that exists are already durable.
	if _, err := os.Lstat(target); err != nil {
		if err := e.makeFolder(filepath.Dir(target)); err != nil {
			return err
		}
	}
	return atomicfile.Write(target, data, fileMode)
}

// makeFolder makes a folder and its parents, and syncs every parent. One that is there already may have been
// made a moment ago, by a call that synced nothing.
func (e entries) makeFolder(dir string) error {
	if err := os.MkdirAll(dir, folderMode); err != nil {
		return err
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	for dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
		err := e.syncDir(dir)
		// This user has made nothing in or above such a folder.
		if errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS) {
			return nil
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (e entries) delete(name string) error {
	target, err := e.root.path(name)
	if err != nil {
		return err
	}
	if err := unlessAbsent(os.Remove(target)); err != nil {
		return err
	}
	// An earlier call may have removed the file, and then failed here.
	return unlessAbsent(e.syncDir(filepath.Dir(target)))
}

func (e entries) list(folder string) ([]string, error) {
	dir, err := e.root.path(folder)
	if err != nil {
		return nil, err
	}
	files, err := os.ReadDir(dir)
	if err != nil {
		return nil, unlessAbsent(err)
	}
	if err := e.syncDir(dir); err != nil {
		return nil, err
	}
	var names []string
	for _, file := range files {
		name := path.Join(folder, file.Name())
		switch {
		case file.IsDir():
			within, err := e.list(name)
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

// unlessAbsent returns nil for an error that says that a file does not exist.
func unlessAbsent(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
