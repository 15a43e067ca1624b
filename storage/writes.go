package storage

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/cockroachdb/pebble/v2"
)

// Pebble takes a bad record in a log or a manifest for the end of that file, and does
// not miss a log that is gone. Either way it opens without a run of consecutive writes.
// To notice that, the store numbers its writes:
//
//   - Each write sets a key with its own number, and deletes the key of the write before.
//     If a run is lost from the middle, the key before that run is still there.
//   - Before a write is acknowledged, its number is synced to a counter outside Pebble's
//     files. If a run is lost from the end, the counter is ahead of the key.
//   - The first write sets the version. If a run is lost from the start, so is that.

func set(key string, value []byte) Write {
	return func(batch *pebble.Batch) error { return batch.Set([]byte(key), value, nil) }
}

func remove(key string) Write {
	return func(batch *pebble.Batch) error { return batch.Delete([]byte(key), nil) }
}

// writeKey pads the number, so that the keys sort in the order of the writes.
func writeKey(number uint64) string { return fmt.Sprintf("%s%020d", writePrefix, number) }

// startWriting continues the numbering after the last write that the store holds.
func (s *Store) startWriting(lastWrite uint64) (err error) {
	s.lastWrite.Store(lastWrite)
	s.counters, err = openCounters(s.files, s.dir, lastWrite)
	return err
}

// commit makes all of the changes or none, and returns once they will survive a crash.
func (s *Store) commit(changes ...Write) error {
	if err := s.apply(changes...); err != nil {
		return err
	}
	return s.sync()
}

// apply makes the changes as one numbered write, without waiting for the disk.
func (s *Store) apply(changes ...Write) error {
	batch := s.db.NewBatch()
	for _, change := range changes {
		if err := change(batch); err != nil {
			return errors.Join(err, batch.Close())
		}
	}
	err := s.applyNumbered(batch)
	return errors.Join(err, batch.Close())
}

// applyNumbered gives a batch the next number, and hands it to Pebble.
func (s *Store) applyNumbered(batch *pebble.Batch) error {
	s.applying.Lock()
	defer s.applying.Unlock()
	if s.failed.Err() != nil {
		return context.Cause(s.failed)
	}
	previous := s.lastWrite.Load()
	if err := batch.Delete([]byte(writeKey(previous)), nil); err != nil {
		return err
	}
	if err := batch.Set([]byte(writeKey(previous+1)), nil, nil); err != nil {
		return err
	}
	if err := batch.Commit(pebble.NoSync); err != nil {
		return err
	}
	s.lastWrite.Store(previous + 1)
	return nil
}

// sync makes every write so far durable, and then counts them as acknowledged.
// Callers that wait together share one sync.
func (s *Store) sync() error {
	needed := s.lastWrite.Load()
	s.syncing.Lock()
	defer s.syncing.Unlock()
	if s.counters.acknowledged >= needed {
		return nil
	}
	if s.failed.Err() != nil {
		return context.Cause(s.failed)
	}
	// Syncing an empty record makes all that is before it in the log durable, and so these writes.
	lastWrite := s.lastWrite.Load()
	if err := s.db.LogData(nil, pebble.Sync); err != nil {
		return err
	}
	if err := s.counters.advance(lastWrite); err != nil {
		s.fail(fmt.Errorf("%w: %s", ErrFailed, err.Error()))
		return context.Cause(s.failed)
	}
	return nil
}

// checkWrites returns the number of the last write in the store, or 0 if none has a
// number. It fails if any write is missing up to that one or the acknowledged one.
func (s *Store) checkWrites(version string, acknowledged uint64) (lastWrite uint64, err error) {
	const cause = "as a log or a manifest has been changed or lost"
	err = s.scan(writePrefix, func(key string, _ []byte) error {
		if version != currentVersion {
			return damagef("the store is damaged: its first writes are missing, %s", cause)
		}
		if lastWrite != 0 {
			return damagef("the store is damaged: write %d is missing, %s", lastWrite+1, cause)
		}
		number, err := strconv.ParseUint(strings.TrimPrefix(key, writePrefix), 10, 64)
		if err != nil {
			return damagedValue(key, err)
		}
		lastWrite = number
		return nil
	})
	if err != nil {
		return 0, err
	}
	if lastWrite < acknowledged {
		return 0, damagef("the store is damaged: it has only %d of its %d writes, %s", lastWrite, acknowledged, cause)
	}
	return lastWrite, nil
}
