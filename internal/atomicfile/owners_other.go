//go:build !unix

package atomicfile

import (
	"io/fs"
	"os"
)

// inheritOwners has nothing to do where files have no group.
func inheritOwners(*os.File, fs.FileInfo) (keptGroup bool) { return true }
