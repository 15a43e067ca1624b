// Package backup copies a home to one file, and back.
//
// [Write] makes the file, from the home and a snapshot of its store, and [Restore]
// makes a new home of it. Both refuse a home that fails [Check]. The file is a zip
// archive, so each member has a checksum, and one that is cut short cannot be opened.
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
	"github.com/turnfold/turnfold/internal/jsonfile"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/player"
)

// Names in a home.
const (
	// Store is the store's folder, for which a backup takes a snapshot.
	Store = "store"
	// Scratch is the folder of what lasts only as long as some command, and no backup has.
	Scratch = "run"
)

// storeLock is an empty file, which each opening of the store makes.
const storeLock = Store + "/LOCK"

// The archive's comment is its format and version.
const (
	formatName = "turnfold-backup "
	format     = formatName + "1"
)

// ErrOccupied reports a home to which nothing can be restored.
var ErrOccupied = errors.New("the home is not empty")

// A Size is how much a backup holds.
type Size struct {
	Files int   `json:"files"`
	Bytes int64 `json:"bytes"`
}

// Write archives a home, with the folder snapshot in place of its store. It leaves
// out what can be made again, and earlier backups. If [Check] fails, it writes nothing.
func Write(w io.Writer, home, snapshot string) (Size, error) {
	if err := Check(home, snapshot); err != nil {
		return Size{}, err
	}
	a := archiver{Writer: zip.NewWriter(w)}
	// Keys are only ever added, each before its set names it and that before the store
	// does. Taken in the opposite order, nothing can name what the backup lacks.
	keySets, skip := keys.BackupPaths()
	err := errors.Join(
		a.SetComment(format),
		a.add(snapshot, Store, storeLock),
		a.add(filepath.Join(home, keySets), keySets),
		a.add(home, ".", append(skip, Store, Scratch, keySets)...),
	)
	return a.size, errors.Join(err, a.Close())
}

type archiver struct {
	*zip.Writer
	size Size
}

// add archives a folder, if it exists, under a name. Links in it are followed.
func (a *archiver) add(dir, as string, except ...string) error {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		from := filepath.Join(dir, entry.Name())
		name := path.Join(as, entry.Name())
		info, err := os.Stat(from)
		switch {
		case slices.Contains(except, name) || isTemporary(entry.Name()):
			continue
		case errors.Is(err, fs.ErrNotExist) && entry.Type() == fs.ModeSymlink:
			// It may stand for the keys, on a disk that is not mounted.
			return fmt.Errorf("the link %s leads nowhere, so the backup would not be whole", from)
		case errors.Is(err, fs.ErrNotExist):
			continue
		case err == nil && info.IsDir():
			err = a.add(from, name, except...)
		case err == nil && info.Mode().IsRegular() && (as == Store || !isBackup(from)):
			err = a.addFile(from, name, info)
		}
		if err != nil {
			return err
		}
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func isTemporary(name string) bool {
	return strings.HasPrefix(name, ".tmp-") || strings.HasSuffix(name, atomicfile.PartialSuffix)
}

func (a *archiver) addFile(from, name string, info fs.FileInfo) error {
	f, err := os.Open(from)
	if err != nil {
		return err
	}
	defer func() { _ = f.Close() }()
	// Keys are nearly all of it, and do not compress.
	header := &zip.FileHeader{Name: name, Method: zip.Store, Modified: info.ModTime()}
	header.SetMode(info.Mode())
	member, err := a.CreateHeader(header)
	if err != nil {
		return err
	}
	n, err := io.Copy(member, f)
	a.size = Size{a.size.Files + 1, a.size.Bytes + n}
	return err
}

func isBackup(file string) bool {
	archive, err := open(file)
	return err == nil && archive.Close() == nil
}

func open(file string) (*zip.ReadCloser, error) {
	archive, err := zip.OpenReader(file)
	switch {
	case err != nil:
		return nil, jsonfile.Malformed("not a whole backup: %w", err)
	case archive.Comment == format:
		return archive, nil
	case strings.HasPrefix(archive.Comment, formatName):
		err = jsonfile.Malformed("its format is %.40q, and this release reads %q", archive.Comment, format)
	default:
		err = jsonfile.Malformed("not a turnfold backup")
	}
	return nil, errors.Join(err, archive.Close())
}

// Restore fills a home that is empty or absent. Every file is checked and synced
// before any takes its place, and the store comes last.
func Restore(file, home string) (size Size, err error) {
	archive, err := open(file)
	if err != nil {
		return size, err
	}
	defer func() { _ = archive.Close() }()
	existing, err := os.ReadDir(home)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return size, err
	}
	for _, entry := range existing {
		if entry.Name() != Scratch && entry.Name() != "lost+found" {
			return size, fmt.Errorf("%w: %s has %q", ErrOccupied, home, entry.Name())
		}
	}
	staging := filepath.Join(home, Scratch, "restore")
	if err := errors.Join(os.RemoveAll(staging), os.MkdirAll(filepath.Join(staging, Store), 0o700)); err != nil {
		return size, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(staging)) }()
	for _, member := range archive.File {
		if err := extract(member, staging); err != nil {
			return size, err
		}
		size = Size{size.Files + 1, size.Bytes + int64(member.UncompressedSize64)}
	}
	if err := checkStaged(staging); err != nil {
		return size, err
	}
	// Players may have signed more since the backup, so their records cannot be trusted yet.
	if err := player.MarkRestored(filepath.Join(staging, "matches")); err != nil {
		return size, err
	}
	staged, err := os.ReadDir(staging)
	move := func(name string) error {
		return atomicfile.Move(filepath.Join(staging, name), filepath.Join(home, name))
	}
	for _, entry := range staged {
		if err == nil && entry.Name() != Store {
			err = move(entry.Name())
		}
	}
	if err == nil {
		err = move(Store)
	}
	return size, err
}

// checkStaged finds the damage that a home already had when it was archived.
func checkStaged(staging string) error {
	err := Check(staging, filepath.Join(staging, Store))
	if damage, ok := errors.AsType[Damage](err); ok {
		inArchive := strings.ReplaceAll(damage.Error(), staging+string(filepath.Separator), "")
		return jsonfile.Malformed("the backup is of a damaged home: %s", inArchive)
	}
	return err
}

func extract(member *zip.File, dir string) error {
	// Nothing is compressed, so no member can be larger than the archive.
	name, err := filepath.Localize(member.Name)
	if err != nil || !member.Mode().IsRegular() || member.Method != zip.Store {
		return jsonfile.Malformed("no backup has a member like %.80q", member.Name)
	}
	target := filepath.Join(dir, name)
	if err := os.MkdirAll(filepath.Dir(target), 0o700); err != nil {
		return err
	}
	err = atomicfile.Stream(target, member.Mode().Perm(), func(w io.Writer) error {
		r, err := member.Open()
		if err != nil {
			return err
		}
		_, err = io.Copy(w, r)
		return errors.Join(err, r.Close())
	})
	if errors.Is(err, zip.ErrChecksum) || errors.Is(err, zip.ErrFormat) || errors.Is(err, io.ErrUnexpectedEOF) {
		return jsonfile.Malformed("the backup is damaged in %.80q: %w", member.Name, err)
	}
	return err
}
