package storage_test

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/cockroachdb/pebble/v2/vfs/errorfs"

	"github.com/turnfold/turnfold/storage"
)

const rows storage.Table[string] = "row"

func rowKey(i int) string  { return fmt.Sprintf("%04d", i) }
func rowText(i int) string { return strings.Repeat(rowKey(i), 250) }

func putRows(s *storage.Store, from, to int) {
	for i := from; i < to; i++ {
		must(0, s.Commit(rows.Put(rowKey(i), rowText(i))))
	}
}

// countRows returns how many rows there are before the first that is wrong or missing.
func countRows(s *storage.Store) (n int) {
	for entry, err := range rows.Scan(s, "", "") {
		if err != nil || entry.Row != rowText(n) {
			break
		}
		n++
	}
	return n
}

// An image is the contents of a store's files, by name.
type image map[string]string

func imageOf(disk vfs.FS) image {
	files := image{}
	for _, name := range must(disk.List("store")) {
		f := must(disk.Open("store/" + name))
		files[name] = string(must(io.ReadAll(f)))
		must(0, f.Close())
	}
	delete(files, "LOCK")
	return files
}

// imageAfterCrash is what is on a disk that loses its power now.
func imageAfterCrash(disk *vfs.MemFS) image { return imageOf(disk.CrashClone(vfs.CrashCloneCfg{})) }

func (files image) disk() *vfs.MemFS {
	disk := vfs.NewMem()
	must(0, disk.MkdirAll("store", 0o700))
	for name, text := range files {
		f := must(disk.Create("store/"+name, vfs.WriteCategoryUnspecified))
		must(f.Write([]byte(text)))
		must(0, f.Close())
	}
	return disk
}

func (files image) with(name, text string) image {
	changed := maps.Clone(files)
	changed[name] = text
	return changed
}

// flips returns copies of an image with one bit of a file changed, at places all
// through it and closer together at its end.
func (files image) flips(name string) map[string]image {
	copies := map[string]image{}
	size := len(files[name])
	for fromEnd := 1; fromEnd <= size; fromEnd += 1 + min(fromEnd, size/5) {
		data := []byte(files[name])
		data[size-fromEnd] ^= 1 << (fromEnd % 8)
		copies[fmt.Sprint("changed at ", size-fromEnd)] = files.with(name, string(data))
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

// expectWholeOrRefused reports whether the store was refused.
func expectWholeOrRefused(t *testing.T, what string, files image, acknowledged int) bool {
	t.Helper()
	disk := files.disk()
	s, err := storage.Open("store", storage.Options{FS: disk})
	if err != nil {
		if !errors.Is(err, storage.ErrDamaged) || !maps.Equal(imageOf(disk), files) {
			t.Errorf("%s: the files were touched, or the error is wrong: %v", what, err)
		}
		return true
	}
	if n := countRows(s); n < acknowledged {
		t.Errorf("%s: the store opened with %d of %d rows", what, n, acknowledged)
	}
	must(0, s.Close())
	return false
}

type stoppedStore struct {
	files image
	rows  int
}

// stoppedStores returns one store as it was left at several moments of its life.
func stoppedStores() map[string]stoppedStore {
	stores := map[string]stoppedStore{}
	disk := vfs.NewCrashableMem()
	var flushing sync.RWMutex
	watched := errorfs.Wrap(disk, errorfs.InjectorFunc(func(op errorfs.Op) error {
		if op.Kind == errorfs.OpCreate && strings.HasSuffix(op.Path, ".sst") {
			flushing.RLock()
			defer flushing.RUnlock()
		}
		return nil
	}))
	s := must(storage.Open("store", storage.Options{FS: watched}))
	putRows(s, 0, 10)
	stores["killed in its first run"] = stoppedStore{imageAfterCrash(disk), 10}
	must(0, s.Close())
	stores["stopped after its first run"] = stoppedStore{imageOf(disk), 10}

	// The rows fill several logs, which are all needed while the flush is held up.
	s = must(storage.Open("store", storage.Options{FS: watched}))
	flushing.Lock()
	written := 10
	for ; s.Metrics().Flush.NumInProgress == 0; written += 100 {
		putRows(s, written, written+100)
	}
	stores["killed in a flush"] = stoppedStore{imageAfterCrash(disk), written}
	flushing.Unlock()
	for s.Metrics().Flush.NumInProgress > 0 {
		runtime.Gosched()
	}
	putRows(s, written, written+10)
	written += 10
	stores["killed after a flush"] = stoppedStore{imageAfterCrash(disk), written}
	must(0, s.Snapshot("copy/store"))
	must(0, s.Close())
	stores["stopped after a flush"] = stoppedStore{imageOf(disk), written}

	must(0, errors.Join(disk.RemoveAll("store"), disk.Rename("copy/store", "store")))
	stores["snapshot"] = stoppedStore{imageOf(disk), written}
	return stores
}

func TestAnyOneFileChangedOrLostLeavesTheStoreWholeOrRefused(t *testing.T) {
	stores := stoppedStores()
	migrated := firstVersion(t)["stopped"].disk()
	must(0, must(storage.Open("store", storage.Options{FS: migrated})).Close())
	stores["migrated"] = stoppedStore{imageOf(migrated), firstVersionRows}

	for moment, store := range stores {
		t.Run(moment, func(t *testing.T) {
			t.Parallel()
			if expectWholeOrRefused(t, "intact", store.files, store.rows) {
				t.Fatal("an intact store is refused")
			}
			for name := range store.files {
				copies := store.files.flips(name)
				maps.Copy(copies, store.files.losses(name))
				for how, files := range copies {
					refused := expectWholeOrRefused(t, name+" "+how, files, store.rows)
					if refused && strings.HasPrefix(name, "ACKNOWLEDGED") {
						t.Errorf("%s %s: the other counter did not stand in", name, how)
					}
				}
			}
		})
	}
}

// Without the old log, the newest write is there and the counters agree with it.
func TestWritesLostFromTheMiddleAreMissed(t *testing.T) {
	files := stoppedStores()["killed in a flush"].files
	isOther := func(name string) bool { return filepath.Ext(name) != ".log" }
	logs := slices.DeleteFunc(slices.Sorted(maps.Keys(files)), isOther)
	delete(files, logs[len(logs)-2])
	_, err := storage.Open("store", storage.Options{FS: files.disk()})
	if !errors.Is(err, storage.ErrDamaged) || !strings.Contains(err.Error(), "is missing") {
		t.Errorf("got %v", err)
	}
}

const firstVersionRows = 20

// firstVersion returns stores that are written as version 1 wrote them, with half
// of their rows in a table and half in the log.
func firstVersion(t *testing.T) map[string]image {
	disk := vfs.NewCrashableMem()
	images := map[string]image{}
	for _, from := range []int{0, firstVersionRows / 2} {
		db := must(pebble.Open("store", &pebble.Options{
			FS: disk, FormatMajorVersion: pebble.FormatValueSeparation, Logger: testLogger{t},
		}))
		if from == 0 {
			must(0, db.Set([]byte("version"), []byte("1"), pebble.Sync))
		}
		for i := from; i < from+firstVersionRows/2; i++ {
			must(0, db.Set([]byte("table/row/"+rowKey(i)), fmt.Appendf(nil, "%q", rowText(i)), pebble.Sync))
		}
		images["killed"] = imageAfterCrash(disk)
		must(0, db.Close())
		images["stopped"] = imageOf(disk)
	}
	return images
}

type testLogger struct{ *testing.T }

func (testLogger) Infof(string, ...any) {}

func TestFirstVersionIsCheckedBeforeItIsMigrated(t *testing.T) {
	for moment, intact := range firstVersion(t) {
		if expectWholeOrRefused(t, moment, intact, firstVersionRows) {
			t.Fatalf("%s: an intact store is refused", moment)
		}
		acknowledged := firstVersionRows
		if moment == "killed" {
			acknowledged-- // the last write may pass for a torn one
		}
		for name := range intact {
			copies := intact.flips(name)
			copies["deleted"] = intact.losses(name)["deleted"]
			for how, files := range copies {
				expectWholeOrRefused(t, moment+", "+name+" "+how, files, acknowledged)
			}
		}
	}
}

func TestPowerLossAtEveryWriteOfAMigration(t *testing.T) {
	disk := vfs.NewCrashableMem()
	must(vfs.Clone(firstVersion(t)["stopped"].disk(), disk, "store", "store", vfs.CloneSync))
	must(0, must(disk.OpenDir("")).Sync())
	crashes := make(chan *vfs.MemFS, 10_000)
	watched := errorfs.Wrap(disk, errorfs.InjectorFunc(func(op errorfs.Op) error {
		if op.Kind.ReadOrWrite() == errorfs.OpIsWrite {
			for _, percent := range []int{0, 50, 100} {
				random := rand.New(rand.NewPCG(uint64(len(crashes)), 0))
				crashes <- disk.CrashClone(vfs.CrashCloneCfg{UnsyncedDataPercent: percent, RNG: random})
			}
		}
		return nil
	}))
	must(0, must(storage.Open("store", storage.Options{FS: watched})).Close())
	close(crashes)
	for crashed := range crashes {
		if expectWholeOrRefused(t, "after a crash", imageOf(crashed), firstVersionRows) {
			t.Fatal("a crash passed for damage")
		}
	}
}

func TestConcurrentWritesAreAllCounted(t *testing.T) {
	disk := vfs.NewCrashableMem()
	s := must(storage.Open("store", storage.Options{FS: disk}))
	var writers sync.WaitGroup
	for writer := range 8 {
		writers.Go(func() { putRows(s, 50*writer, 50*(writer+1)) })
	}
	for i := range 5 {
		dir := fmt.Sprint("snapshot", i)
		must(0, s.Snapshot(dir))
		must(0, must(storage.Open(dir, storage.Options{FS: disk, ReadOnly: true})).Close())
	}
	writers.Wait()
	if expectWholeOrRefused(t, "after a crash", imageAfterCrash(disk), 400) {
		t.Error("the store is refused")
	}
	must(0, s.Close())
}

func TestDamageInAnOpenStoreFailsOnlyTheReadsThatMeetIt(t *testing.T) {
	dir := t.TempDir()
	s := must(storage.Open(dir, storage.Options{}))
	putRows(s, 0, 40)
	must(0, s.Close())
	s = must(storage.Open(dir, storage.Options{OnFatal: func(err error) { t.Errorf("the store gave up: %v", err) }}))
	defer func() { must(0, s.Close()) }()

	table := must(filepath.Glob(filepath.Join(dir, "*.sst")))[0]
	f := must(os.OpenFile(table, os.O_WRONLY, 0))
	must(f.WriteAt([]byte("damage"), 20))
	must(0, f.Close())

	_, err := rows.Get(s, rowKey(0))
	if !errors.Is(err, storage.ErrDamaged) || !strings.Contains(err.Error(), filepath.Base(table)) {
		t.Errorf("a damaged row gives %v", err)
	}
	if faults := s.CheckRecords(); len(faults) != 1 || !errors.Is(faults[0], storage.ErrDamaged) {
		t.Errorf("a scan gives %v", faults)
	}
	putRows(s, 40, 41)
	for _, i := range []int{39, 40} {
		if row, err := rows.Get(s, rowKey(i)); err != nil || *row != rowText(i) {
			t.Errorf("row %d gives %v", i, err)
		}
	}
}

func TestWriteThatCannotBeCountedIsNotAcknowledged(t *testing.T) {
	var broken atomic.Bool
	disk := errorfs.Wrap(vfs.NewMem(), errorfs.InjectorFunc(func(op errorfs.Op) error {
		if broken.Load() && strings.Contains(op.Path, "ACKNOWLEDGED") {
			return syscall.EIO
		}
		return nil
	}))
	s := must(storage.Open("store", storage.Options{FS: disk}))
	broken.Store(true)
	if err := s.Commit(rows.Put("a", "b")); !errors.Is(err, storage.ErrFailed) {
		t.Errorf("got %v", err)
	}
	must(0, s.Close())
}

type unlockableDisk struct {
	vfs.FS
	err error
}

func (d unlockableDisk) Lock(string) (io.Closer, error) { return nil, d.err }

func TestOnlyAHeldLockReadsAsInUse(t *testing.T) {
	for cause, isHeld := range map[error]bool{
		syscall.EAGAIN: true, syscall.EACCES: true, syscall.ENOLCK: false, syscall.ENOSYS: false, syscall.EIO: false,
		&os.PathError{Op: "open", Path: "LOCK", Err: syscall.EACCES}: false,
	} {
		_, err := storage.Open("store", storage.Options{FS: unlockableDisk{vfs.NewMem(), cause}})
		if errors.Is(err, storage.ErrLocked) != isHeld || !isHeld && !errors.Is(err, cause) {
			t.Errorf("%v gives %v", cause, err)
		}
	}
}

func TestFullDiskIsKnownByTheSystemsOwnError(t *testing.T) {
	full := syscall.ENOSPC
	if runtime.GOOS == "windows" {
		full = syscall.Errno(112) // ERROR_DISK_FULL
	}
	wrapped := errors.Join(io.ErrShortWrite, &os.PathError{Op: "write", Path: "key", Err: full})
	if !storage.IsFull(wrapped) || !storage.IsFull(storage.ErrFull) || storage.IsFull(syscall.EIO) {
		t.Error("a full disk is mistaken")
	}
}
