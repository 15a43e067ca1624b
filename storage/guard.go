package storage

import (
	"context"
	"errors"
	"fmt"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/dustin/go-humanize"
)

// Reserve is the free space below which [Store.Guard] refuses to write. Pebble
// cannot recover from a write that fails, and needs room for its own upkeep.
const Reserve = 32 << 20

var (
	// ErrFull reports a write that was not tried. It can be tried again once there is room.
	ErrFull = errors.New("the disk is full")
	// ErrFailed reports a store that takes no more writes until it is opened again.
	// The write that failed is then whole or absent, and every earlier one is there.
	ErrFailed = errors.New("the store cannot go on")
)

// IsFull reports whether err is [ErrFull], or this system's own error for a full disk.
func IsFull(err error) bool { return errors.Is(err, ErrFull) || vfs.IsNoSpaceError(err) }

// Writable fails with [ErrFull] or [ErrFailed] if a write would now be refused.
func (s *Store) Writable() error {
	if s.failed.Err() != nil {
		return context.Cause(s.failed)
	}
	// If the file system cannot say how much is free, the write is tried.
	disk, err := s.files.GetDiskUsage(s.dir)
	if err == nil && disk.AvailBytes < Reserve {
		needed := humanize.IBytes(Reserve)
		free := humanize.IBytes(disk.AvailBytes)
		return fmt.Errorf("%w: the store needs %s free, and has %s", ErrFull, needed, free)
	}
	return nil
}

// Guard runs writes to the store for a program that must outlive a bad disk, such as a server.
// It returns [ErrFull] or [ErrFailed] in the cases where Pebble would block for ever, or panic.
func (s *Store) Guard(write func() error) error {
	if err := s.Writable(); err != nil {
		return err
	}
	done := make(chan error, 1)
	go func() {
		// Once its log has failed, Pebble panics at writers without telling its logger.
		defer func() {
			if cause := recover(); cause != nil {
				s.fail(fmt.Errorf("%w: %v", ErrFailed, cause))
			}
		}()
		done <- write()
	}()
	select {
	case err := <-done:
		return err
	case <-s.failed.Done():
		return context.Cause(s.failed)
	}
}

// Failed returns a context that ends when the store fails, with that as its cause.
func (s *Store) Failed() context.Context { return s.failed }

// Snapshot makes dir, which must not exist, a store with every write so far. On the
// same file system it is mostly hard links. Nothing is checked until it is opened.
func (s *Store) Snapshot(dir string) error {
	return s.Guard(func() error {
		// This is read first, so that the copy has at least the writes that its counters claim.
		lastWrite := s.lastWrite.Load()
		if err := s.db.Checkpoint(dir, pebble.WithFlushedWAL()); err != nil {
			return describeOpenFailure(err)
		}
		return writeCounters(s.files, dir, lastWrite)
	})
}

// Metrics returns Pebble's own statistics.
func (s *Store) Metrics() *pebble.Metrics { return s.db.Metrics() }
