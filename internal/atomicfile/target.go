package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// maxLinks is as many as Linux follows.
const maxLinks = 40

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
		path, err = followLink(path)
		if err != nil {
			return "", err
		}
	}
	return "", errTooManyLinks
}

// followLink returns the path that one symbolic link points to. No folder in it is a link.
func followLink(link string) (string, error) {
	next, err := os.Readlink(link)
	if err != nil {
		return "", err
	}
	if !filepath.IsAbs(next) {
		// Join would cancel a ".." against a folder that may itself be a link.
		linkFolder, _ := filepath.Split(link)
		next = linkFolder + next
	}
	folder, name := filepath.Split(next)
	folder, err = filepath.EvalSymlinks(folder + ".")
	if err != nil {
		return "", err
	}
	return filepath.Join(folder, name), nil
}

// statReplaceable describes the file at path, or returns nil if there is none. It fails for
// a device or a pipe, which a rename would destroy. It also fails for a folder or an
// impossible name, which a rename would refuse only after the work was done.
func statReplaceable(path string) (fs.FileInfo, error) {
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
