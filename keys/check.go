package keys

import (
	"context"
	"path"
	"strings"
)

// Check reads every key set and key file of a home, and calls report for each file that
// is damaged or missing. A set need not have its proving keys, and the cache is not read.
func Check(home string, report func(path string, fault error)) {
	s := storeIn(home)
	sets, err := Names(home)
	if err != nil {
		report(s.dir.SetsPath(), err)
	}
	for _, set := range sets {
		s.checkSet(set, report)
	}
	s.checkKeyFiles(report)
}

func (s *store) checkSet(set string, report func(path string, fault error)) {
	manifestPath := s.dir.ManifestPath(set)
	m, err := s.readManifest(set)
	if err != nil {
		report(manifestPath, err)
		return
	}
	for _, e := range m.Keys {
		if !s.dir.HasKey(e.verifyingKeyFile()) {
			missing := s.dir.KeyPath(e.verifyingKeyFile())
			report(missing, damaged(missing, "it is missing, and "+manifestPath+" names it"))
		}
	}
}

func (s *store) checkKeyFiles(report func(path string, fault error)) {
	files, err := s.dir.Keys()
	if err != nil {
		report(s.dir.KeysPath(), err)
	}
	for _, file := range files {
		digest, err := ParseDigest(strings.TrimSuffix(file, path.Ext(file)))
		if err != nil {
			continue // A file that is not named by a digest is not a key.
		}
		if err := s.checkKey(context.Background(), file, digest); err != nil {
			report(s.dir.KeyPath(file), err)
		}
	}
}
