package backup

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/turnfold/turnfold/internal/atomicfile"
	"github.com/turnfold/turnfold/internal/jsonfile"
	"github.com/turnfold/turnfold/player"
	"github.com/turnfold/turnfold/player/filejournal"
	"github.com/turnfold/turnfold/server/internal/relay"
	"github.com/turnfold/turnfold/storage"
)

// ErrOccupied reports a home to which nothing can be restored.
var ErrOccupied = errors.New("the home is not empty")

// Restore fills a home that is empty or absent. Every file is checked and synced
// before any takes its place, and the store comes last.
func Restore(file, home string) (size Size, err error) {
	archive, err := open(file)
	if err != nil {
		return Size{}, err
	}
	defer func() { _ = archive.Close() }()

	if err := requireEmpty(home); err != nil {
		return Size{}, err
	}
	staging, err := newStaging(home)
	if err != nil {
		return Size{}, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(staging)) }()

	for _, member := range archive.File {
		if err := extract(member, staging); err != nil {
			return Size{}, err
		}
		size.addFile(int64(member.UncompressedSize64))
	}
	if err := checkStaged(staging); err != nil {
		return Size{}, err
	}
	// Players may have signed more since the backup, so their records cannot be trusted yet.
	if err := player.MarkRestored(context.Background(), filejournal.InHome(staging)); err != nil {
		return Size{}, err
	}
	if err := markLiveMatches(filepath.Join(staging, Store)); err != nil {
		return Size{}, err
	}
	if err := moveIntoPlace(staging, home); err != nil {
		return Size{}, err
	}
	return size, nil
}

// markLiveMatches keeps a server from timing anyone out of a match that may have gone on since the backup. It leaves a
// store that has no such match as it is.
func markLiveMatches(dir string) error {
	store, err := storage.Open(dir, storage.Options{ReadOnly: true})
	if errors.Is(err, storage.ErrNotFound) {
		return nil
	}
	if err != nil {
		return err
	}
	writes, err := relay.Restoring(store)
	err = errors.Join(err, store.Close())
	if err != nil || len(writes) == 0 {
		return err
	}
	store, err = storage.Open(dir, storage.Options{})
	if err != nil {
		return err
	}
	err = store.Commit(writes...)
	return errors.Join(err, store.Close())
}

// requireEmpty allows what an earlier attempt may have left, and what a new disk starts with.
func requireEmpty(home string) error {
	entries, err := os.ReadDir(home)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, entry := range entries {
		if entry.Name() != Scratch && entry.Name() != "lost+found" {
			return fmt.Errorf("%w: %s has %q", ErrOccupied, home, entry.Name())
		}
	}
	return nil
}

// newStaging makes the folder in which a backup is unpacked. It is within the home, so
// that its files can be renamed into place.
func newStaging(home string) (string, error) {
	staging := filepath.Join(home, Scratch, "restore")
	if err := os.RemoveAll(staging); err != nil {
		return "", err
	}
	if err := os.MkdirAll(filepath.Join(staging, Store), folderMode); err != nil {
		return "", err
	}
	return staging, nil
}

func extract(member *zip.File, dir string) error {
	// A backup compresses nothing, so no member can be larger than the archive.
	name, err := filepath.Localize(member.Name)
	if err != nil || !member.Mode().IsRegular() || member.Method != zip.Store {
		return jsonfile.Malformed("no backup has a member like %.80q", member.Name)
	}
	target := filepath.Join(dir, name)
	if err := os.MkdirAll(filepath.Dir(target), folderMode); err != nil {
		return err
	}
	err = atomicfile.Stream(target, member.Mode().Perm(), func(w io.Writer) error {
		return copyMember(w, member)
	})
	if errors.Is(err, zip.ErrChecksum) || errors.Is(err, zip.ErrFormat) || errors.Is(err, io.ErrUnexpectedEOF) {
		return jsonfile.Malformed("the backup is damaged in %.80q: %w", member.Name, err)
	}
	return err
}

func copyMember(w io.Writer, member *zip.File) error {
	r, err := member.Open()
	if err != nil {
		return err
	}
	_, err = io.Copy(w, r)
	return errors.Join(err, r.Close())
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

// moveIntoPlace moves the store last, so that a home that has it has everything.
func moveIntoPlace(staging, home string) error {
	entries, err := os.ReadDir(staging)
	if err != nil {
		return err
	}
	var names []string
	for _, entry := range entries {
		if entry.Name() != Store {
			names = append(names, entry.Name())
		}
	}
	for _, name := range append(names, Store) {
		if err := atomicfile.Move(filepath.Join(staging, name), filepath.Join(home, name)); err != nil {
			return err
		}
	}
	return nil
}
