// Package backup copies a home to one file, and back.
//
// Take a snapshot of the home's store into a [NewSnapshotFolder], and call [WriteFile].
// [Restore] makes a new home from that file. Both refuse a home that fails [Check].
//
// The file is a zip archive, so each member has a checksum, and a file that is cut short
// cannot be opened.
package backup

import (
	"archive/zip"
	"errors"
	"strings"

	"github.com/turnfold/turnfold/internal/jsonfile"
)

// Names in a home.
const (
	// Store is the store's folder, for which a backup takes a snapshot.
	Store = "store"
	// Scratch is the folder of files that last only as long as a command. No backup has it.
	Scratch = "run"
)

// A home and its backup hold secret keys, so only their owner may read them.
const (
	folderMode = 0o700
	fileMode   = 0o600
)

// The archive's comment is its format and version.
const (
	formatName = "turnfold-backup "
	format     = formatName + "1"
)

// A Size is how much a backup holds.
type Size struct {
	Files int   `json:"files"`
	Bytes int64 `json:"bytes"`
}

func (s *Size) addFile(bytes int64) {
	s.Files++
	s.Bytes += bytes
}

// open fails unless the file is a backup that this release can read.
func open(file string) (*zip.ReadCloser, error) {
	archive, err := zip.OpenReader(file)
	if err != nil {
		return nil, jsonfile.Malformed("not a whole backup: %w", err)
	}
	if err := checkFormat(archive.Comment); err != nil {
		return nil, errors.Join(err, archive.Close())
	}
	return archive, nil
}

func checkFormat(comment string) error {
	switch {
	case comment == format:
		return nil
	case strings.HasPrefix(comment, formatName):
		return jsonfile.Malformed("its format is %.40q, and this release reads %q", comment, format)
	}
	return jsonfile.Malformed("not a turnfold backup")
}
