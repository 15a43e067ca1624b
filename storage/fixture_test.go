package storage_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/cockroachdb/pebble/v2/vfs/errorfs"

	"github.com/turnfold/turnfold/storage"
)

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// storeDir is where the tests keep a store on a disk in memory.
const storeDir = "store"

func openOn(disk vfs.FS) (*storage.Store, error) {
	return storage.Open(storeDir, storage.Options{FS: disk})
}

// rows is a table whose rows have numbers, and a kilobyte of text that follows from the number.
const rows storage.Table[string] = "row"

func rowKey(i int) string  { return fmt.Sprintf("%04d", i) }
func rowText(i int) string { return strings.Repeat(rowKey(i), 250) }

func putRows(s *storage.Store, from, to int) {
	for i := from; i < to; i++ {
		check(s.Commit(rows.Put(rowKey(i), rowText(i))))
	}
}

// countRows returns how many rows there are before the first that is wrong or missing.
func countRows(s *storage.Store) int {
	count := 0
	for entry, err := range rows.Scan(s, "", "") {
		if err != nil || entry.Row != rowText(count) {
			break
		}
		count++
	}
	return count
}

// A crash is a disk as a loss of power would have left it, and the number of writes acknowledged by then.
type crash struct {
	disk         *vfs.MemFS
	acknowledged int
}

// A crashLog collects what a loss of power would do before each write to a disk.
type crashLog struct {
	mu           sync.Mutex
	acknowledged int
	crashes      []crash
}

// watch returns a disk that logs a crash for each percentage, which is how much of the unsynced data survives.
func (l *crashLog) watch(disk *vfs.MemFS, percentages ...int) vfs.FS {
	return errorfs.Wrap(disk, errorfs.InjectorFunc(func(op errorfs.Op) error {
		if op.Kind.ReadOrWrite() != errorfs.OpIsWrite {
			return nil
		}
		l.mu.Lock()
		defer l.mu.Unlock()
		for _, percent := range percentages {
			random := rand.New(rand.NewPCG(uint64(len(l.crashes)), 0))
			crashed := disk.CrashClone(vfs.CrashCloneCfg{UnsyncedDataPercent: percent, RNG: random})
			l.crashes = append(l.crashes, crash{disk: crashed, acknowledged: l.acknowledged})
		}
		return nil
	}))
}

func (l *crashLog) acknowledge() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.acknowledged++
}
