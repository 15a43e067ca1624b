package atomicfile

import (
	"io/fs"
	"os"
)

const (
	ownerBits fs.FileMode = 0o700
	groupBits fs.FileMode = 0o070
	otherBits fs.FileMode = 0o007

	// otherToGroup is the shift that moves a permission from otherBits to groupBits.
	otherToGroup = 3
)

// inheritPermissions opens f to those who could use the old file, unless perm is for the owner alone.
func inheritPermissions(f *os.File, old fs.FileInfo, perm fs.FileMode) error {
	mode := old.Mode().Perm()
	isSecret := perm&^ownerBits == 0
	if isSecret {
		mode &= ownerBits
	}
	keptGroup := inheritOwners(f, old)
	if !keptGroup {
		// The file has another group now, which gets no more than everybody does.
		everybody := mode & otherBits
		mode &^= groupBits
		mode |= everybody << otherToGroup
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
