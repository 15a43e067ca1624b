// Package keydir is the keys folder of a home. It is the only part of package keys that
// touches the operating system, and it knows nothing of what the files mean.
//
// Start with [In]. Anyone may read at any time. To add a key or change a manifest, take
// the folder's lock with [Dir.Begin].
//
//	sets/NAME.json  a key set's manifest
//	files/          keys, which never change once they are there
//	cache/          files that save time, and may be deleted at any moment
//	lock, staging/  the lock and the unfinished files of the one writer
package keydir

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/turnfold/turnfold/internal/atomicfile"
)

// Keys are public, so the umask alone decides who may read them.
const (
	filePerm = 0o644
	dirPerm  = 0o755
)

const (
	rootFolder    = "keys"
	setsFolder    = "sets"
	keysFolder    = "files"
	cacheFolder   = "cache"
	stagingFolder = "staging"
	lockFile      = "lock"

	manifestExtension = ".json"
)

// A Dir is the path of a home's keys folder, which need not exist yet.
type Dir string

// In returns the keys folder of a home.
func In(home string) Dir { return Dir(filepath.Join(home, rootFolder)) }

func (d Dir) path(parts ...string) string { return filepath.Join(string(d), filepath.Join(parts...)) }

// BackupPaths returns the folder that a backup must copy first, and the paths that it can
// leave out. They are relative to the home, and have slashes.
func BackupPaths() (first string, skip []string) {
	for _, name := range []string{cacheFolder, stagingFolder, lockFile} {
		skip = append(skip, path.Join(rootFolder, name))
	}
	return path.Join(rootFolder, setsFolder), skip
}

// SetsPath returns the folder that holds the manifests.
func (d Dir) SetsPath() string { return d.path(setsFolder) }

// ManifestPath returns where a set's manifest is kept.
func (d Dir) ManifestPath(set string) string { return d.path(setsFolder, set+manifestExtension) }

// OpenManifest opens a set's manifest. The error matches [fs.ErrNotExist] if it has none.
func (d Dir) OpenManifest(set string) (*File, error) { return open(d.ManifestPath(set)) }

// Sets returns the names of the sets that have a manifest, in order.
func (d Dir) Sets() ([]string, error) {
	files, err := list(d.SetsPath())
	if err != nil {
		return nil, err
	}
	var sets []string
	for _, file := range files {
		if set, isManifest := strings.CutSuffix(file, manifestExtension); isManifest {
			sets = append(sets, set)
		}
	}
	return sets, nil
}

// KeysPath returns the folder that holds the key files.
func (d Dir) KeysPath() string { return d.path(keysFolder) }

// KeyPath returns where a key file is kept.
func (d Dir) KeyPath(file string) string { return d.path(keysFolder, file) }

// OpenKey opens a key file. The error matches [fs.ErrNotExist] if there is none.
func (d Dir) OpenKey(file string) (*File, error) { return open(d.KeyPath(file)) }

// HasKey reports false only if a key file is known to be absent. Any other fault is left
// for [Dir.OpenKey] to name.
func (d Dir) HasKey(file string) bool {
	_, err := os.Stat(d.KeyPath(file))
	return !errors.Is(err, fs.ErrNotExist)
}

// Keys returns the names of the files in [Dir.KeysPath]. With an error, it returns those
// that it could list.
func (d Dir) Keys() ([]string, error) { return list(d.KeysPath()) }

// OpenCached opens a file of the cache.
func (d Dir) OpenCached(file string) (*File, error) { return open(d.path(cacheFolder, file)) }

// IsCached reports whether the cache has a file.
func (d Dir) IsCached(file string) bool {
	_, err := os.Stat(d.path(cacheFolder, file))
	return err == nil
}

// Cache saves what fill writes, whole or not at all. It needs no lock. A failure is
// ignored, so that a home that is full or read-only still proves and verifies.
func (d Dir) Cache(file string, fill func(io.Writer) error) {
	if err := os.MkdirAll(d.path(cacheFolder), dirPerm); err != nil {
		return
	}
	_ = atomicfile.Stream(d.path(cacheFolder, file), filePerm, fill)
}

// CacheEmpty is like [Dir.Cache] for an empty file, which cannot be left half written and
// so is not synced.
func (d Dir) CacheEmpty(file string) {
	if err := os.MkdirAll(d.path(cacheFolder), dirPerm); err != nil {
		return
	}
	_ = os.WriteFile(d.path(cacheFolder, file), nil, filePerm)
}

// OpenExecutable opens the running program, so that the cache can record who wrote a file.
func OpenExecutable() (*File, error) {
	executable, err := os.Executable()
	if err != nil {
		return nil, err
	}
	return open(executable)
}

// A File is open for reading.
type File struct {
	*os.File
	Size int64
}

func open(path string) (*File, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	info, err := f.Stat()
	if err != nil {
		_ = f.Close()
		return nil, err
	}
	return &File{File: f, Size: info.Size()}, nil
}

// list returns the names in a folder. A folder that does not exist is empty.
func list(folder string) ([]string, error) {
	entries, err := os.ReadDir(folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names, err
}
