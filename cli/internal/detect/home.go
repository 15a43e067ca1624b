package detect

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/turnfold/turnfold/internal/atomicfile"
)

// homeFolders are those in which a home keeps its own files. The rest of a home's folder is the user's,
// who may well work there.
var homeFolders = []string{"keys", "matches", "players", "run", "store", "tokens", "unsent"}

// HomeHolding returns the home in one of whose own folders a path lies, or "" if there is none. That may be
// ownHome, which is the command's, or any other.
func HomeHolding(path, ownHome string) string {
	// A home's folder may be a link to another disk, so the path is tried as it was given.
	if home := homeAbove(path, ownHome); home != "" {
		return home
	}
	// Any link may lead into a home, so it is tried without links too.
	return homeAbove(withoutLinks(path), ownHome)
}

// homeAbove looks at each folder above a path, from the nearest.
func homeAbove(path, ownHome string) string {
	folder, err := filepath.Abs(filepath.Dir(path))
	if err != nil {
		return ""
	}
	for {
		parent := filepath.Dir(folder)
		if parent == folder {
			return ""
		}
		name := strings.ToLower(filepath.Base(folder))
		if slices.Contains(homeFolders, name) && isHome(parent) {
			return parent
		}
		if isFolderOf(ownHome, folder) {
			return ownHome
		}
		folder = parent
	}
}

// isFolderOf reports whether a folder is one of a home's own, under whatever name.
func isFolderOf(home, folder string) bool {
	return slices.ContainsFunc(homeFolders, func(name string) bool {
		return SameFile(folder, filepath.Join(home, name))
	})
}

// withoutLinks returns where a write to path would land, or path if the write would fail.
func withoutLinks(path string) string {
	target, err := atomicfile.Target(path)
	if err != nil {
		return path
	}
	folder, name := filepath.Split(target)
	if !filepath.IsAbs(target) {
		// The working folder too may be known by a link. filepath.Join would not do here, because it
		// cancels ".." against the name before it, which may be a link.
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
	for _, pattern := range []string{"keys/sets/*.json", "store/MANIFEST-*", "tokens/admin"} {
		if len(glob(folder, pattern)) > 0 {
			return true
		}
	}
	// Many programs have a folder of that name, so its files must be ours.
	return slices.ContainsFunc(glob(folder, "players/*.json"), func(name string) bool {
		return hasFormat(filepath.Join(folder, name), "turnfold-player")
	})
}

func glob(folder, pattern string) []string {
	names, _ := fs.Glob(os.DirFS(folder), pattern) // Only a bad pattern is an error.
	return names
}
