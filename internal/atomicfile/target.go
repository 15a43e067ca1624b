package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

const (
	ownerBits fs.FileMode = 0o700
	groupBits fs.FileMode = 0o070

	// maxLinks is as many as Linux follows.
	maxLinks = 40
)

var (
	errNotRegular   = errors.New("not a regular file")
	errTooManyLinks = errors.New("too many levels of symbolic links")
)

// Target returns the path of the file that [Write] creates or replaces for path: the
// end of any symbolic links, whether or not a file is there yet.
func Target(path string) (string, error) {
	for range maxLinks {
		info, err := os.Lstat(path)
		if err != nil || info.Mode()&fs.ModeSymlink == 0 {
			return path, nil //nolint:nilerr // Writing there will tell what is wrong, if anything.
		}
		next, err := os.Readlink(path)
		if err != nil {
			return "", err
		}
		if !filepath.IsAbs(next) {
			// Join would cancel a ".." against a folder that may itself be a link.
			linkFolder, _ := filepath.Split(path)
			next = linkFolder + next
		}
		folder, name := filepath.Split(next)
		folder, err = filepath.EvalSymlinks(folder + ".")
		if err != nil {
			return "", err
		}
		path = filepath.Join(folder, name)
	}
	return "", errTooManyLinks
}

// replaceable describes the file at path, or returns nil if there is none. It keeps a
// rename from destroying a device or a pipe, and from failing late on a folder or an
// impossible name.
func replaceable(path string) (fs.FileInfo, error) {
	if path == "" {
		return nil, fs.ErrInvalid
	}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err == nil && !info.Mode().IsRegular():
		return nil, errNotRegular
	}
	return info, err
}

// inherit opens f to those who could use the old file, as far as perm allows.
func inherit(f *os.File, old fs.FileInfo, perm fs.FileMode) error {
	mode := old.Mode().Perm()
	if perm&^ownerBits == 0 {
		mode &= ownerBits
	}
	keptGroup := inheritOwners(f, old)
	if !keptGroup {
		// The group that it has instead gets no more than everybody does.
		mode = mode&^groupBits | mode<<3&groupBits
	}
	created, err := f.Stat()
	if err != nil {
		return err
	}
	if created.Mode().Perm() == mode {
		return nil // File systems such as exFAT have one mode for all files, and refuse to set it.
	}
	return f.Chmod(mode)
}
