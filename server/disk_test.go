package server

import (
	"errors"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/cockroachdb/pebble/v2/vfs/errorfs"

	"github.com/turnfold/turnfold/client"
	"github.com/turnfold/turnfold/storage"
)

func TestPowerLossKeepsWhatWasAcknowledged(t *testing.T) {
	disk := vfs.NewCrashableMem()
	held, _ := hold()
	s := start(t, disk, "", held)
	afterCrash := func() *site { return start(t, disk.CrashClone(vfs.CrashCloneCfg{}), "") }

	must(s.admin.Create(t.Context(), cupTerms()))
	afterCrash().expectTable("")
	s.expect(s.upload(finalProof()), "201")
	afterCrash().expectTable("red:1-0-0 blue:0-0-1")
	must(s.admin.Void(t.Context(), cup, idOf(finalMatch())))
	afterCrash().expectTable("")
	m := play(seat(red, green), move)
	s.expect(s.post(m), "202")
	if job := afterCrash().await(idOf(m), client.Waiting); job.Proved != 1 {
		t.Errorf("the job is %+v", job)
	}
}

// A fillingDisk reports too little free space while it is full.
type fillingDisk struct {
	vfs.FS
	full atomic.Bool
}

func (d *fillingDisk) GetDiskUsage(path string) (vfs.DiskUsage, error) {
	if d.full.Load() {
		return vfs.DiskUsage{AvailBytes: storage.Reserve - 1}, nil
	}
	return d.FS.GetDiskUsage(path)
}

func TestFullDiskRefusesWritesUntilThereIsRoom(t *testing.T) {
	disk := &fillingDisk{FS: vfs.Default}
	s := start(t, disk, t.TempDir())
	must(s.admin.Create(t.Context(), cupTerms()))
	s.expect(s.upload(finalProof()), "201")
	next := forfeit(seat(red, blue), 1)

	disk.full.Store(true)
	s.expect(s.upload(next), "507 disk_full")
	s.expect(s.post(finalMatch()), "507 disk_full")
	s.expect(s.askAs(adminToken, "PATCH /v1/competitions/cup", `{"closed": true}`), "507 disk_full")
	s.expect(s.ask("GET /healthz", ""), "507 disk_full")
	s.expect(s.upload(finalProof()), "200")
	s.expectTable("red:1-0-0 blue:0-0-1")

	disk.full.Store(false)
	s.expect(s.upload(next), "201")
	s.expectTable("red:2-0-0 blue:0-0-2")
}

// Here the disk fills between the look at its free space and the write.
func TestFailedWriteIsAnsweredAndStopsTheServer(t *testing.T) {
	var full atomic.Bool
	disk := vfs.NewCrashableMem()
	failLogWrites := errorfs.InjectorFunc(func(op errorfs.Op) error {
		if full.Load() && op.Kind.ReadOrWrite() == errorfs.OpIsWrite && strings.HasSuffix(op.Path, ".log") {
			return syscall.ENOSPC
		}
		return nil
	})
	s := start(t, errorfs.Wrap(disk, failLogWrites), "")
	must(s.admin.Create(t.Context(), cupTerms()))
	s.expect(s.upload(finalProof()), "201")
	next := forfeit(seat(red, green), 1)

	full.Store(true)
	s.expect(s.upload(next), "507 store_failed")
	if err := s.stop(); !errors.Is(err, storage.ErrFailed) {
		t.Errorf("the server stopped with %v", err)
	}
	s = start(t, disk.CrashClone(vfs.CrashCloneCfg{}), "")
	s.expectTable("red:1-0-0 blue:0-0-1")
	s.expect(s.upload(next), "201")
}
