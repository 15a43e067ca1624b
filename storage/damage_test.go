package storage_test

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/cockroachdb/pebble/v2/vfs/errorfs"

	"github.com/turnfold/turnfold/storage"
)

// A stoppedStore is a store's files at one moment, and the number of rows acknowledged by then.
type stoppedStore struct {
	files image
	rows  int
}

// pausable returns a disk on which Pebble's flushes wait for as long as the lock is held.
func pausable(disk vfs.FS, pause *sync.RWMutex) vfs.FS {
	return errorfs.Wrap(disk, errorfs.InjectorFunc(func(op errorfs.Op) error {
		if op.Kind == errorfs.OpCreate && strings.HasSuffix(op.Path, ".sst") {
			pause.RLock()
			defer pause.RUnlock()
		}
		return nil
	}))
}

func isFlushing(s *storage.Store) bool { return s.Metrics().Flush.NumInProgress > 0 }

// stoppedStores returns one store as it was left at several moments of its life.
func stoppedStores() map[string]stoppedStore {
	stores := map[string]stoppedStore{}
	disk := vfs.NewCrashableMem()
	var pause sync.RWMutex
	written := 0
	write := func(s *storage.Store, count int) {
		putRows(s, written, written+count)
		written += count
	}
	keep := func(moment string, files image) {
		stores[moment] = stoppedStore{files: files, rows: written}
	}

	s := must(openOn(pausable(disk, &pause)))
	write(s, 10)
	keep("killed in its first run", imageAfterCrash(disk))
	check(s.Close())
	keep("stopped after its first run", imageOf(disk))

	// The rows fill several logs, which are all needed while the flush is held up.
	s = must(openOn(pausable(disk, &pause)))
	pause.Lock()
	for !isFlushing(s) {
		write(s, 100)
	}
	keep("killed in a flush", imageAfterCrash(disk))
	pause.Unlock()
	for isFlushing(s) {
		runtime.Gosched()
	}
	write(s, 10)
	keep("killed after a flush", imageAfterCrash(disk))
	check(s.Snapshot("copy/store"))
	check(s.Close())
	keep("stopped after a flush", imageOf(disk))

	check(disk.RemoveAll(storeDir))
	check(disk.Rename("copy/store", storeDir))
	keep("snapshot", imageOf(disk))
	return stores
}

func TestAnyOneFileChangedOrLostLeavesTheStoreWholeOrRefused(t *testing.T) {
	stores := stoppedStores()
	stores["migrated"] = migratedStore(t)
	for moment, store := range stores {
		t.Run(moment, func(t *testing.T) {
			const mostRowsIfShort = 100
			if testing.Short() && store.rows > mostRowsIfShort {
				t.Skip("opens a large store hundreds of times")
			}
			t.Parallel()
			if expectWholeOrRefused(t, "intact", store.files, store.rows) {
				t.Fatal("an intact store is refused")
			}
			for name := range store.files {
				damageInEveryWay(t, store, name)
			}
		})
	}
}

func damageInEveryWay(t *testing.T, store stoppedStore, name string) {
	t.Helper()
	copies := store.files.flips(name)
	maps.Copy(copies, store.files.losses(name))
	for how, files := range copies {
		refused := expectWholeOrRefused(t, name+" "+how, files, store.rows)
		if refused && strings.HasPrefix(name, "ACKNOWLEDGED") {
			t.Errorf("%s %s: the other counter did not stand in", name, how)
		}
	}
}

// Without the old log, the newest write is there and the counters agree with it.
func TestWritesLostFromTheMiddleAreMissed(t *testing.T) {
	files := stoppedStores()["killed in a flush"].files
	var logs []string
	for name := range files {
		if filepath.Ext(name) == ".log" {
			logs = append(logs, name)
		}
	}
	slices.Sort(logs)
	delete(files, logs[len(logs)-2])
	_, err := openOn(files.disk())
	if !errors.Is(err, storage.ErrDamaged) || !strings.Contains(err.Error(), "is missing") {
		t.Errorf("got %v", err)
	}
}

func TestDamageInAnOpenStoreFailsOnlyTheReadsThatMeetIt(t *testing.T) {
	dir := t.TempDir()
	s := must(storage.Open(dir, storage.Options{}))
	putRows(s, 0, 40)
	check(s.Close())
	onFatal := func(err error) { t.Errorf("the store gave up: %v", err) }
	s = must(storage.Open(dir, storage.Options{OnFatal: onFatal}))
	defer func() { check(s.Close()) }()

	table := must(filepath.Glob(filepath.Join(dir, "*.sst")))[0]
	f := must(os.OpenFile(table, os.O_WRONLY, 0))
	must(f.WriteAt([]byte("damage"), 20))
	check(f.Close())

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
