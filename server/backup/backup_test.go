package backup_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/turnfold/turnfold/internal/jsonfile"
	"github.com/turnfold/turnfold/server/backup"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// folderOf returns a folder in which each file holds its own name.
func folderOf(t *testing.T, names ...string) string {
	dir := t.TempDir()
	files := fstest.MapFS{}
	for _, name := range names {
		files[name] = &fstest.MapFile{Data: []byte("the text of " + name)}
	}
	check(t, os.CopyFS(dir, files))
	return dir
}

// filesIn leaves out the locks that opening a home makes.
func filesIn(t *testing.T, dir string) []string {
	var names []string
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !strings.EqualFold(entry.Name(), "lock") {
			names = append(names, name)
		}
		return err
	})
	check(t, err)
	return names
}

// released is a home that the first release wrote.
const released = "../../cmd/turnfold/testdata/v1/home"

// realHome returns a copy of a home with players, matches, keys and a store.
func realHome(t *testing.T) string {
	home := t.TempDir()
	check(t, os.CopyFS(home, os.DirFS(released)))
	return home
}

func archiveOf(t *testing.T, home string) []byte {
	var archive bytes.Buffer
	_, err := backup.Write(&archive, home, filepath.Join(home, backup.Store))
	check(t, err)
	return archive.Bytes()
}

// zipOf returns an archive that package backup did not write, of files by name.
func zipOf(t *testing.T, comment string, files map[string][]byte) []byte {
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	for name, data := range files {
		member, err := w.CreateHeader(&zip.FileHeader{Name: name})
		check(t, err)
		_, err = member.Write(data)
		check(t, err)
	}
	check(t, w.SetComment(comment))
	check(t, w.Close())
	return archive.Bytes()
}

// uncheckedArchiveOf returns a backup of all that a home has, even if that is damaged.
func uncheckedArchiveOf(t *testing.T, home string) []byte {
	files := map[string][]byte{}
	for _, name := range filesIn(t, home) {
		data, err := os.ReadFile(filepath.Join(home, name))
		check(t, err)
		files[name] = data
	}
	return zipOf(t, "turnfold-backup 1", files)
}

func flipMiddleByte(t *testing.T, path string) {
	data, err := os.ReadFile(path)
	check(t, err)
	data[len(data)/2] ^= 0xff
	check(t, os.WriteFile(path, data, 0o600))
}

func restore(t *testing.T, archive []byte, home string) error {
	file := filepath.Join(t.TempDir(), "backup.zip")
	check(t, os.WriteFile(file, archive, 0o600))
	_, err := backup.Restore(file, home)
	return err
}

func TestBackupHasAllThatCannotBeMadeAgain(t *testing.T) {
	home := realHome(t)
	disposable := folderOf(t, "keys/cache/a.r1cs", "run/server.json", ".tmp-1", "a.partial")
	check(t, os.CopyFS(home, os.DirFS(disposable)))
	secret := filepath.Join("players", "red.json")
	check(t, os.Chmod(filepath.Join(home, secret), 0o600))
	check(t, os.WriteFile(filepath.Join(home, "earlier.zip"), archiveOf(t, home), 0o600))

	restored := filepath.Join(t.TempDir(), "new")
	check(t, restore(t, archiveOf(t, home), restored))
	wanted := filesIn(t, released)
	got := filesIn(t, restored)
	for _, name := range filesIn(t, home) {
		if slices.Contains(got, name) != slices.Contains(wanted, name) {
			t.Errorf("%s is wrongly kept or left out", name)
		}
	}
	before, err := os.Stat(filepath.Join(home, secret))
	check(t, err)
	after, err := os.Stat(filepath.Join(restored, secret))
	check(t, err)
	if before.Mode() != after.Mode() || before.Size() != after.Size() {
		t.Errorf("a secret of mode %v came back with %v", before.Mode(), after.Mode())
	}
	if err := restore(t, archiveOf(t, home), restored); !errors.Is(err, backup.ErrOccupied) {
		t.Errorf("restoring over a home gives %v", err)
	}
}

func TestBadBackupRestoresNothing(t *testing.T) {
	good := archiveOf(t, folderOf(t, "notes.txt"))
	bad := map[string][]byte{
		"empty":         nil,
		"cut":           good[:len(good)-30],
		"altered":       bytes.Replace(good, []byte("text of notes"), []byte("test of notes"), 1),
		"another zip":   zipOf(t, "", map[string][]byte{"a": nil}),
		"later version": zipOf(t, "turnfold-backup 2", map[string][]byte{"a": nil}),
		"escaping":      zipOf(t, "turnfold-backup 1", map[string][]byte{"../../../outside": nil}),
	}
	for name, archive := range bad {
		parent := t.TempDir()
		err := restore(t, archive, filepath.Join(parent, "home"))
		left := filesIn(t, parent)
		if !errors.Is(err, jsonfile.ErrMalformed) || left != nil {
			t.Errorf("%s: got %v, and the files %v", name, err, left)
		}
	}
}

// A zip's checksums do not show damage that a home had before it was archived.
func TestBackupOfADamagedHomeIsNeitherWrittenNorRestored(t *testing.T) {
	for _, name := range filesIn(t, released) {
		if !slices.Contains([]string{".json", ".vk", ".sst"}, filepath.Ext(name)) {
			continue
		}
		home := realHome(t)
		flipMiddleByte(t, filepath.Join(home, name))

		var archive bytes.Buffer
		_, err := backup.Write(&archive, home, filepath.Join(home, backup.Store))
		if damage, _ := errors.AsType[backup.Damage](err); len(damage) != 1 || archive.Len() > 0 {
			t.Errorf("with %s damaged, a backup gives %v", name, err)
		}

		restored := t.TempDir()
		err = restore(t, uncheckedArchiveOf(t, home), restored)
		left := filesIn(t, restored)
		isNamed := errors.Is(err, jsonfile.ErrMalformed) && strings.Contains(err.Error(), filepath.Base(name))
		if !isNamed || left != nil {
			t.Errorf("with %s damaged, a restore gives %v and the files %v", name, err, left)
		}
	}
}

func TestLinkThatLeadsNowhereStopsABackup(t *testing.T) {
	home := t.TempDir()
	if err := os.Symlink(filepath.Join(home, "unmounted"), filepath.Join(home, "keys")); err != nil {
		t.Skip(err)
	}
	if _, err := backup.Write(new(bytes.Buffer), home, filepath.Join(home, backup.Store)); err == nil {
		t.Error("a backup left out the keys")
	}
}

func TestOnlyAbandonedSnapshotsAreCleared(t *testing.T) {
	home := folderOf(t, "run/snapshots/abandoned/store/000001.log")
	first, err := backup.NewSnapshotFolder(home)
	check(t, err)
	check(t, os.WriteFile(first.Store(), nil, 0o600))
	second, err := backup.NewSnapshotFolder(home)
	check(t, err)
	want := []string{filepath.ToSlash(filepath.Join(first.Name(), backup.Store)), "snapshots.lock"}
	if got := filesIn(t, filepath.Join(home, backup.Scratch)); !slices.Equal(got, want) {
		t.Errorf("the files are %v, not %v", got, want)
	}
	check(t, first.Remove())
	check(t, second.Remove())
}
