//go:build unix

package atomicfile

import (
	"io/fs"
	"os"
	"syscall"
)

// inheritOwners gives f the old file's owner and group, as far as this user may.
func inheritOwners(f *os.File, old fs.FileInfo) (keptGroup bool) {
	const unchanged = -1
	owners := old.Sys().(*syscall.Stat_t)
	_ = f.Chown(int(owners.Uid), unchanged) // Only root can give a file away.
	_ = f.Chown(unchanged, int(owners.Gid)) // Only a member can give it to a group.
	info, err := f.Stat()
	return err == nil && info.Sys().(*syscall.Stat_t).Gid == owners.Gid
}
