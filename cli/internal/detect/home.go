package cli

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/turnfold/turnfold/internal/atomicfile"
)

// homeFolders are those in which a home keeps its own files. The rest of its folder is
// the user's, who may well work there.
var homeFolders = []string{"keys", "matches", "players", "run", "store", "tokens", "unsent"}

// homeHolding returns the home, this command's or any other, in one of whose folders
// path lies. It returns "" if there is none.
func (c call) homeHolding(path string) string {
	// A folder of a home may be a link to another disk, and any link may lead into a home.
	for _, route := range []string{path, withoutLinks(path)} {
		folder, err := filepath.Abs(filepath.Dir(route))
		for ; err == nil && folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
			parent := filepath.Dir(folder)
			if slices.Contains(homeFolders, strings.ToLower(filepath.Base(folder))) && isHome(parent) {
				return parent
			}
			for _, name := range homeFolders {
				if output(folder).isSameFile(filepath.Join(c.home(), name)) {
					return c.home()
				}
			}
		}
	}
	return ""
}

// withoutLinks returns where a write to path would land, or path if it would fail.
func withoutLinks(path string) string {
	target, err := atomicfile.Target(path)
	if err != nil {
		return path
	}
	folder, name := filepath.Split(target)
	if !filepath.IsAbs(target) {
		// The working folder too may be known by a link.
		working, _ := os.Getwd()
		folder = working + string(filepath.Separator) + folder
	}
	folder, err = filepath.EvalSymlinks(folder)
	if err != nil {
		return path
	}
	return filepath.Join(folder, name)
}

// isHome looks for any file that only a home has.
func isHome(folder string) bool {
	find := func(pattern string) []string {
		found, _ := fs.Glob(os.DirFS(folder), pattern) // Only a bad pattern is an error.
		return found
	}
	for _, pattern := range []string{"keys/sets/*.json", "store/MANIFEST-*", "tokens/admin"} {
		if len(find(pattern)) > 0 {
			return true
		}
	}
	return slices.ContainsFunc(find("players/*.json"), func(name string) bool {
		return hasFormat(filepath.Join(folder, name), "turnfold-player")
	})
}
