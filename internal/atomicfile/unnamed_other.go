//go:build !linux

package atomicfile

import "io/fs"

// createUnnamed can only create a named file, since unnamed ones are a feature of Linux.
func createUnnamed(name string, perm fs.FileMode) (*tempFile, error) { return createNamed(name, perm) }

// link is never reached, since every file has its name already.
func (f *tempFile) link() error { return nil }
