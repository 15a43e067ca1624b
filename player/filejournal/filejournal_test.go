package filejournal_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"github.com/turnfold/turnfold/player/filejournal"
)

// The tests of package player hold this journal to its contract. These are about its files.

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestFilesArePrivateAndWhereAHomeHasThem(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no permission bits")
	}
	home := t.TempDir()
	journal := filejournal.InHome(home)
	unlock, err := journal.Lock(t.Context(), "red/a.json")
	check(t, err)
	check(t, journal.Write(t.Context(), "red/a.json", []byte("a seed")))
	check(t, unlock())

	modes := map[string]fs.FileMode{"matches/red": 0o700, "matches/red.lock": 0o600, "matches/red/a.json": 0o600}
	for name, want := range modes {
		info, err := os.Stat(filepath.Join(home, name))
		check(t, err)
		if got := info.Mode().Perm(); got != want {
			t.Errorf("%s has the mode %v, want %v", name, got, want)
		}
	}
}

func TestAHalfWrittenFileIsNoEntry(t *testing.T) {
	journal := filejournal.Folder(t.TempDir())
	check(t, journal.Write(t.Context(), "red/a.json", nil))
	check(t, os.WriteFile(journal.Describe("red/turnfold-1.partial"), nil, 0o600))
	names, err := journal.List(t.Context(), "red")
	if err != nil || !slices.Equal(names, []string{"red/a.json"}) {
		t.Errorf("got the names %v and error %v", names, err)
	}
}

func TestANameCannotLeaveTheFolder(t *testing.T) {
	journal := filejournal.InHome(t.TempDir())
	if err := journal.Write(t.Context(), "../outside", nil); err == nil {
		t.Error("an entry was written outside the folder")
	}
}
