package keys

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Check reads every key set and key file of a home, and calls report for each file that
// is damaged or missing. A set need not have its proving keys, and the cache is not read.
func Check(home string, report func(path string, fault error)) {
	s := storeIn(home)
	names, err := Names(home)
	if err != nil {
		report(s.path("sets"), err)
	}
	for _, name := range names {
		s.checkSet(s.path("sets", name+".json"), report)
	}

	files, err := os.ReadDir(s.path("files"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		report(s.path("files"), err)
	}
	for _, file := range files {
		digest, err := ParseDigest(strings.TrimSuffix(file.Name(), filepath.Ext(file.Name())))
		if err != nil {
			continue // it is not a key
		}
		if err := s.read(context.Background(), file.Name(), digest, copyTo(io.Discard)); err != nil {
			report(s.path("files", file.Name()), err)
		}
	}
}

func (s store) checkSet(path string, report func(path string, fault error)) {
	m, err := readManifest(path)
	if err != nil {
		report(path, err)
		return
	}
	for _, e := range m.Keys {
		if !s.has(e.verifyingKeyFile()) {
			missing := s.path("files", e.verifyingKeyFile())
			report(missing, damaged(missing, "it is missing, and "+path+" names it"))
		}
	}
}
