package storage_test

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"strings"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/turnfold/turnfold/storage"
)

// An image is the contents of a store's files, by name.
type image map[string]string

func imageOf(disk vfs.FS) image {
	files := image{}
	for _, name := range must(disk.List(storeDir)) {
		f := must(disk.Open(storeDir + "/" + name))
		files[name] = string(must(io.ReadAll(f)))
		check(f.Close())
	}
	delete(files, "LOCK")
	return files
}

// imageAfterCrash is what is on a disk that loses its power now.
func imageAfterCrash(disk *vfs.MemFS) image { return imageOf(disk.CrashClone(vfs.CrashCloneCfg{})) }

func (files image) disk() *vfs.MemFS {
	disk := vfs.NewMem()
	check(disk.MkdirAll(storeDir, 0o700))
	for name, text := range files {
		f := must(disk.Create(storeDir+"/"+name, vfs.WriteCategoryUnspecified))
		must(f.Write([]byte(text)))
		check(f.Close())
	}
	return disk
}

func (files image) with(name, text string) image {
	changed := maps.Clone(files)
	changed[name] = text
	return changed
}

// flips returns copies of an image with one bit of a file changed, by a description of the change.
// The places are all through the file, and closer together at its end.
func (files image) flips(name string) map[string]image {
	copies := map[string]image{}
	size := len(files[name])
	longestStep := size / 5
	for fromEnd := 1; fromEnd <= size; fromEnd += 1 + min(fromEnd, longestStep) {
		offset := size - fromEnd
		data := []byte(files[name])
		data[offset] ^= 1 << (fromEnd % 8)
		copies[fmt.Sprint("changed at ", offset)] = files.with(name, string(data))
	}
	return copies
}

// losses returns copies of an image in which all or the end of a file is lost.
func (files image) losses(name string) map[string]image {
	text := files[name]
	without := maps.Clone(files)
	delete(without, name)
	return map[string]image{
		"deleted": without,
		"emptied": files.with(name, ""),
		"halved":  files.with(name, text[:len(text)/2]),
		"cut":     files.with(name, text[:max(0, len(text)-30)]),
		"zeroed":  files.with(name, strings.Repeat("\x00", len(text))),
	}
}

// expectWholeOrRefused opens an image. It must have every acknowledged row, or be refused and left untouched.
func expectWholeOrRefused(t *testing.T, what string, files image, acknowledged int) (refused bool) {
	t.Helper()
	disk := files.disk()
	s, err := openOn(disk)
	if err != nil {
		if !errors.Is(err, storage.ErrDamaged) || !maps.Equal(imageOf(disk), files) {
			t.Errorf("%s: the files were touched, or the error is wrong: %v", what, err)
		}
		return true
	}
	if n := countRows(s); n < acknowledged {
		t.Errorf("%s: the store opened with %d of %d rows", what, n, acknowledged)
	}
	check(s.Close())
	return false
}
