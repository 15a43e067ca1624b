package cli

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/turnfold/turnfold/cli/internal/detect"
	"github.com/turnfold/turnfold/internal/jsonfile"
	"github.com/turnfold/turnfold/internal/parallel"
)

// expandFolders returns the arguments, with the JSON files under each folder in its place.
func (c call) expandFolders(out output) ([]string, error) {
	return c.expandPaths(c.Args().Slice(), out)
}

// expandPaths is like expandFolders for some of the arguments.
func (c call) expandPaths(args []string, out output) ([]string, error) {
	paths, err := c.filesIn(args, out)
	if err == nil && len(paths) == 0 {
		return nil, usage("there is no .json file in %s", strings.Join(args, " or "))
	}
	return paths, err
}

// filesIn is like expandPaths, but the folders may be empty.
func (c call) filesIn(args []string, out output) ([]string, error) {
	var paths []string
	for _, arg := range args {
		if info, err := os.Stat(arg); err != nil || !info.IsDir() {
			// Whoever reads the file reports what is wrong with it.
			paths = append(paths, arg)
			continue
		}
		found, err := c.jsonFilesUnder(arg, out)
		if err != nil {
			return nil, about(arg, jsonfile.Malformed("%w", err))
		}
		paths = append(paths, found...)
	}
	return paths, nil
}

// jsonFilesUnder leaves out hidden files and folders, and the command's own output.
func (c call) jsonFilesUnder(folder string, out output) ([]string, error) {
	var paths []string
	err := fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		path := filepath.Join(folder, name)
		isHidden := name != "." && strings.HasPrefix(entry.Name(), ".")
		if isHidden && entry.IsDir() {
			return fs.SkipDir
		}
		if isHidden || entry.IsDir() || detect.SameFile(path, string(out)) {
			return nil
		}
		if !strings.EqualFold(filepath.Ext(name), ".json") {
			c.notice("Passing over %s, whose name does not end in .json.", printable(path))
			return nil
		}
		paths = append(paths, path)
		return nil
	})
	return paths, err
}

// inParallel returns f of each path, in order.
func inParallel[T any](paths []string, f func(string) T) []T {
	results := make([]T, len(paths))
	// No job fails, so there is no error to look at.
	_ = parallel.Each(len(paths), func(i int) error {
		results[i] = f(paths[i])
		return nil
	})
	return results
}
