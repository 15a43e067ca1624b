package atomicfile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// wantOnly checks that path holds want, and that nothing else is in its folder.
func wantOnly(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("the file holds %.20q (error %v), want %.20q", got, err, want)
	}
	wantFiles(t, filepath.Dir(path), 1)
}

func wantFiles(t *testing.T, dir string, want int) {
	t.Helper()
	if files, err := os.ReadDir(dir); err != nil || len(files) != want {
		t.Errorf("the folder holds %v (error %v), want %d files", files, err, want)
	}
}

func TestWriteCreatesAndReplaces(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	for _, text := range []string{"the first and longest", "second", ""} {
		check(t, Write(path, []byte(text), 0o644))
		wantOnly(t, path, text)
	}
}

func TestSecretIsNeverReadableByOthers(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no permission bits")
	}
	path := filepath.Join(t.TempDir(), "secret")
	wantPrivate := func(info os.FileInfo, err error) {
		check(t, err)
		if info.Mode().Perm() != 0o600 {
			t.Errorf("%s has mode %v", info.Name(), info.Mode())
		}
	}
	unfinished, err := createTemp(path, 0o600)
	check(t, err)
	defer unfinished.discard()
	wantPrivate(unfinished.Stat())
	check(t, Write(path, nil, 0o600))
	wantPrivate(os.Stat(path))
}

func TestUnfinishedStreamLeavesTheOldFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	check(t, Write(path, []byte("old"), 0o644))
	interrupted := errors.New("interrupted")
	err := Stream(path, 0o644, func(w io.Writer) error {
		_, err := w.Write(make([]byte, 1<<20)) // More than the buffer holds.
		check(t, err)
		if got, _ := os.ReadFile(path); string(got) != "old" {
			t.Errorf("a reader sees %.20q during the write", got)
		}
		return interrupted
	})
	if !errors.Is(err, interrupted) {
		t.Errorf("got error %v, want fill's own", err)
	}
	wantOnly(t, path, "old")
}

func TestWriteFollowsLinks(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows lets few users make links")
	}
	shared := t.TempDir()
	own := t.TempDir()
	for _, folder := range []string{"links", "files"} {
		check(t, os.Mkdir(filepath.Join(shared, folder), 0o700))
	}
	// The ".." leads out of the shared folder, and not out of the link to it.
	check(t, os.Symlink("../files/file", filepath.Join(shared, "links", "second")))
	check(t, os.Symlink(filepath.Join(shared, "links"), filepath.Join(own, "folder")))
	link := filepath.Join(own, "first")
	check(t, os.Symlink("folder/second", link))

	for _, text := range []string{"made", "replaced"} {
		check(t, Write(link, []byte(text), 0o644))
		wantOnly(t, filepath.Join(shared, "files", "file"), text)
		_, err := os.Readlink(link)
		check(t, err)
	}

	loop := filepath.Join(own, "loop")
	check(t, os.Symlink("loop", loop))
	if err := Write(loop, nil, 0o644); err == nil {
		t.Error("a link to itself was written")
	}
}

func TestReplacedFileKeepsItsMode(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no permission bits")
	}
	for _, c := range []struct{ old, perm, want fs.FileMode }{
		{old: 0o600, perm: 0o666, want: 0o600},
		{old: 0o660, perm: 0o666, want: 0o660}, // The usual umask would take the group's right to write.
		{old: 0o644, perm: 0o600, want: 0o600},
	} {
		path := filepath.Join(t.TempDir(), "file")
		check(t, Write(path, nil, 0o600))
		check(t, os.Chmod(path, c.old))
		check(t, Write(path, []byte("new"), c.perm))
		info, err := os.Stat(path)
		check(t, err)
		if info.Mode() != c.want {
			t.Errorf("writing with %v over %v left %v, want %v", c.perm, c.old, info.Mode(), c.want)
		}
	}
}

func TestCheckFailsJustWhereWriteWould(t *testing.T) {
	dir := t.TempDir()
	file := filepath.Join(dir, "file")
	check(t, Check(file))
	wantFiles(t, dir, 0)
	check(t, Write(file, []byte("kept"), 0o644))
	check(t, Check(file))

	for _, path := range []string{
		"",
		dir,
		filepath.Join(dir, "no", "folder"),
		filepath.Join(file, "below"),
		filepath.Join(dir, strings.Repeat("x", 300)),
	} {
		checkErr := Check(path)
		writeErr := Write(path, nil, 0o644)
		for _, err := range []error{checkErr, writeErr} {
			pathErr, isPathErr := errors.AsType[*fs.PathError](err)
			if !isPathErr || pathErr.Path != path || strings.Contains(err.Error(), PartialSuffix) {
				t.Errorf("got error %v, want one about %q alone", err, path)
			}
		}
	}
	wantOnly(t, file, "kept")
}

func TestMove(t *testing.T) {
	from := filepath.Join(t.TempDir(), "from")
	to := filepath.Join(t.TempDir(), "to")
	check(t, Write(from, []byte("moved"), 0o644))
	check(t, Move(from, to))
	wantFiles(t, filepath.Dir(from), 0)
	if err := Move(from, to); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("moving it again gave error %v", err)
	}
	wantOnly(t, to, "moved")
}
