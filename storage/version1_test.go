package storage_test

import (
	"strconv"
	"testing"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/vfs"
)

const firstVersionRows = 20

// firstVersion returns stores that are written as version 1 wrote them, with half
// of their rows in a table and half in the log.
func firstVersion(t *testing.T) map[string]image {
	disk := vfs.NewCrashableMem()
	images := map[string]image{}
	for _, from := range []int{0, firstVersionRows / 2} {
		settings := pebble.Options{FS: disk, FormatMajorVersion: pebble.FormatValueSeparation, Logger: testLogger{t}}
		db := must(pebble.Open(storeDir, &settings))
		if from == 0 {
			check(db.Set([]byte("version"), []byte("1"), pebble.Sync))
		}
		for i := from; i < from+firstVersionRows/2; i++ {
			key := "table/row/" + rowKey(i)
			value := strconv.Quote(rowText(i))
			check(db.Set([]byte(key), []byte(value), pebble.Sync))
		}
		images["killed"] = imageAfterCrash(disk)
		check(db.Close())
		images["stopped"] = imageOf(disk)
	}
	return images
}

// migratedStore returns a store of version 1 that this release has opened once.
func migratedStore(t *testing.T) stoppedStore {
	disk := firstVersion(t)["stopped"].disk()
	s := must(openOn(disk))
	check(s.Close())
	return stoppedStore{files: imageOf(disk), rows: firstVersionRows}
}

// testLogger passes on only Pebble's errors.
type testLogger struct{ *testing.T }

func (testLogger) Infof(string, ...any) {}

func TestFirstVersionIsCheckedBeforeItIsMigrated(t *testing.T) {
	for moment, intact := range firstVersion(t) {
		if expectWholeOrRefused(t, moment, intact, firstVersionRows) {
			t.Fatalf("%s: an intact store is refused", moment)
		}
		acknowledged := firstVersionRows
		if moment == "killed" {
			acknowledged-- // The last write may pass for a torn one.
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
	old := firstVersion(t)["stopped"].disk()
	must(vfs.Clone(old, disk, storeDir, storeDir, vfs.CloneSync))
	root := must(disk.OpenDir(""))
	check(root.Sync())

	var log crashLog
	s := must(openOn(log.watch(disk, 0, 50, 100)))
	check(s.Close())
	for _, c := range log.crashes {
		if expectWholeOrRefused(t, "after a crash", imageOf(c.disk), firstVersionRows) {
			t.Fatal("a crash passed for damage")
		}
	}
}
