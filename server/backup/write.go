package backup

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/turnfold/turnfold/internal/atomicfile"
	"github.com/turnfold/turnfold/keys"
)

// storeLock is an empty file, which each opening of the store makes.
const storeLock = Store + "/LOCK"

// WriteFile is [Write] to a file that only its owner can read. After an error or a
// crash, any earlier file of that name is as it was.
func WriteFile(file, home, snapshot string) (Size, error) {
	var size Size
	err := atomicfile.Stream(file, fileMode, func(w io.Writer) (err error) {
		size, err = Write(w, home, snapshot)
		return err
	})
	return size, err
}

// Write archives a home, with the folder snapshot in place of its store. It leaves
// out what can be made again, and earlier backups. If [Check] fails, it writes nothing.
func Write(w io.Writer, home, snapshot string) (Size, error) {
	if err := Check(home, snapshot); err != nil {
		return Size{}, err
	}
	a := archiver{zip: zip.NewWriter(w)}
	if err := a.addHome(home, snapshot); err != nil {
		// The archive is left unfinished, so that it cannot pass for a whole backup.
		return Size{}, err
	}
	if err := a.zip.SetComment(format); err != nil {
		return Size{}, err
	}
	if err := a.zip.Close(); err != nil {
		return Size{}, err
	}
	return a.size, nil
}

type archiver struct {
	zip  *zip.Writer
	size Size
}

// addHome copies a home that may be in use. A key's files are written before its set
// names them, the set before the store names it, and none is ever removed. So a copy that
// takes them in the opposite order has everything that it names.
func (a *archiver) addHome(home, snapshot string) error {
	if err := a.addFolder(snapshot, Store, []string{storeLock}); err != nil {
		return err
	}
	keySets, keyCaches := keys.BackupPaths()
	if err := a.addFolder(filepath.Join(home, keySets), keySets, nil); err != nil {
		return err
	}
	return a.addFolder(home, ".", append(keyCaches, Store, Scratch, keySets))
}

// addFolder archives dir, if it exists, under a name. It leaves out the members in skip.
func (a *archiver) addFolder(dir, name string, skip []string) error {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	for _, entry := range entries {
		member := path.Join(name, entry.Name())
		if slices.Contains(skip, member) || isTemporary(entry.Name()) {
			continue
		}
		if err := a.addEntry(dir, entry, member, skip); err != nil {
			return err
		}
	}
	return nil
}

// addEntry archives one file or folder of dir, and follows a link.
func (a *archiver) addEntry(dir string, entry fs.DirEntry, member string, skip []string) error {
	source := filepath.Join(dir, entry.Name())
	info, err := os.Stat(source)
	switch {
	case errors.Is(err, fs.ErrNotExist) && entry.Type() == fs.ModeSymlink:
		// It may stand for the keys, on a disk that is not mounted.
		return fmt.Errorf("the link %s leads nowhere, so the backup would not be whole", source)
	case errors.Is(err, fs.ErrNotExist):
		return nil // It was deleted after it was listed.
	case err != nil:
		return err
	case info.IsDir():
		return a.addFolder(source, member, skip)
	case !info.Mode().IsRegular():
		return nil
	case path.Dir(member) != Store && isBackup(source):
		return nil
	}
	return a.addFile(source, member, info)
}

func (a *archiver) addFile(source, member string, info fs.FileInfo) error {
	f, err := os.Open(source)
	if err != nil {
		return err
	}
	defer func() { _ = f.Close() }()

	// Keys are nearly all of a home, and do not compress.
	header := &zip.FileHeader{Name: member, Method: zip.Store, Modified: info.ModTime()}
	header.SetMode(info.Mode())
	w, err := a.zip.CreateHeader(header)
	if err != nil {
		return err
	}
	n, err := io.Copy(w, f)
	if err != nil {
		return err
	}
	a.size.addFile(n)
	return nil
}

func isTemporary(name string) bool {
	return strings.HasPrefix(name, ".tmp-") || strings.HasSuffix(name, atomicfile.PartialSuffix)
}

func isBackup(file string) bool {
	archive, err := open(file)
	if err != nil {
		return false
	}
	_ = archive.Close() // It was only read.
	return true
}
