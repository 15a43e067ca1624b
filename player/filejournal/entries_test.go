package filejournal

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

var errDisk = errors.New("the disk has failed")

// A disk notes the names that each folder had when it was last synced. Only those would survive a power cut.
type disk struct {
	durable map[string][]string
	// faults has the error of each folder that cannot be synced.
	faults map[string]error
}

// newJournal returns a journal whose home does not exist yet, and the path of its entry red/a.json.
func newJournal(t *testing.T) (journal entries, d *disk, file string) {
	d = &disk{durable: map[string][]string{}, faults: map[string]error{}}
	root := InHome(filepath.Join(t.TempDir(), "new", "home"))
	return entries{root: root, syncDir: d.syncDir}, d, root.Describe("red/a.json")
}

func (d *disk) syncDir(dir string) error {
	if err := d.faults[dir]; err != nil {
		return err
	}
	files, err := os.ReadDir(dir)
	d.durable[dir] = nil
	for _, file := range files {
		d.durable[dir] = append(d.durable[dir], file.Name())
	}
	return err
}

func (d *disk) hasName(path string) bool {
	return slices.Contains(d.durable[filepath.Dir(path)], filepath.Base(path))
}

// foldersOf returns the four that a first write to a new home has to make, innermost first.
func foldersOf(file string) []string {
	folders := []string{filepath.Dir(file)}
	for len(folders) < 4 {
		folders = append(folders, filepath.Dir(folders[len(folders)-1]))
	}
	return folders
}

func mustSucceed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestAnEntryAppearsOnlyOnceItsFoldersAreDurable(t *testing.T) {
	for failing := range 4 {
		journal, d, file := newJournal(t)
		folders := foldersOf(file)
		d.faults[filepath.Dir(folders[failing])] = errDisk
		if err := journal.write("red/a.json", nil); !errors.Is(err, errDisk) {
			t.Errorf("the write gives %v", err)
		}
		if _, err := journal.open("red/a.json"); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("after that, opening gives %v", err)
		}

		// The folders are all there now, as they also are after a lock.
		clear(d.faults)
		mustSucceed(t, journal.write("red/a.json", nil))
		for _, folder := range folders {
			if !d.hasName(folder) {
				t.Errorf("a power cut could erase %s", folder)
			}
		}
	}
}

func TestAHomeMayBeUnderAFolderThatCannotBeRead(t *testing.T) {
	journal, d, file := newJournal(t)
	d.faults[filepath.Dir(foldersOf(file)[3])] = fs.ErrPermission
	mustSucceed(t, journal.write("red/a.json", nil))
}

// This disk does not see the sync that ends a write, so to it every writer has died just before that.
func TestAnEntryIsReadOnlyOnceItIsDurable(t *testing.T) {
	journal, d, file := newJournal(t)
	mustSucceed(t, journal.write("red/a.json", []byte("a signature")))
	for _, fault := range []error{errDisk, fs.ErrNotExist} {
		d.faults[filepath.Dir(file)] = fault
		if _, err := journal.open("red/a.json"); err == nil || errors.Is(err, fs.ErrNotExist) {
			t.Errorf("when its folder's sync gives %q, opening gives %v", fault, err)
		}
	}

	clear(d.faults)
	entry, err := journal.open("red/a.json")
	mustSucceed(t, err)
	mustSucceed(t, entry.Close())
	if !d.hasName(file) {
		t.Error("a power cut could erase an entry that has been read")
	}
}

func TestAnEntryIsGoneOnlyOnceThatIsDurable(t *testing.T) {
	for name, reportGone := range map[string]func(entries) error{
		"deleting again": func(journal entries) error { return journal.delete("red/a.json") },
		"listing": func(journal entries) error {
			_, err := journal.list(".")
			return err
		},
	} {
		journal, d, file := newJournal(t)
		mustSucceed(t, journal.write("red/a.json", nil))
		mustSucceed(t, d.syncDir(filepath.Dir(file)))

		d.faults[filepath.Dir(file)] = errDisk
		if err := journal.delete("red/a.json"); !errors.Is(err, errDisk) {
			t.Errorf("deleting gives %v", err)
		}
		if err := reportGone(journal); !errors.Is(err, errDisk) {
			t.Errorf("%s gives %v", name, err)
		}
		clear(d.faults)
		mustSucceed(t, reportGone(journal))
		if d.hasName(file) {
			t.Errorf("after %s, a power cut could bring the entry back", name)
		}
	}
}

func TestAJournalWithoutAFolderIsEmpty(t *testing.T) {
	journal := InHome(t.TempDir())
	mustSucceed(t, journal.Delete(t.Context(), "red/a.json"))
	if names, err := journal.List(t.Context(), "."); err != nil || len(names) > 0 {
		t.Errorf("got the names %v and error %v", names, err)
	}
}
