package storage

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/vfs"
)

// stopWritesThreshold is how many tables may await a compaction before Pebble blocks all writes. A table that
// is damaged while the store is open blocks compactions for good, so Pebble's default would soon be reached.
const stopWritesThreshold = 1000

// Open opens the store in dir, and makes it if there is none. It first reads all of the store's files. If any
// is damaged or a write is missing, it fails with [ErrDamaged] and changes nothing.
func Open(dir string, opts Options) (*Store, error) {
	files := orderedFS{cmp.Or(opts.FS, vfs.Default)}
	if err := makeDir(files, dir); err != nil {
		return nil, err
	}
	lock, err := lockFolder(files, dir)
	if err != nil {
		return nil, err
	}
	s := &Store{lock: lock, files: files, dir: dir}
	s.failed, s.fail = context.WithCancelCause(context.Background())
	if err := s.open(opts); err != nil {
		err = fmt.Errorf("opening the store in %s: %w", dir, err)
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// open inspects the store before it opens it for writing, because Pebble then deletes every file that it has
// no record of, and rewrites others.
func (s *Store) open(opts Options) error {
	settings := s.pebbleSettings(opts)
	found, err := s.inspect(settings)
	if err != nil {
		return err
	}
	if opts.ReadOnly {
		if s.db == nil {
			return fmt.Errorf("%w: there is no store yet", ErrNotFound)
		}
		return nil
	}
	if err := s.closeInspected(); err != nil {
		return err
	}
	return s.openForWriting(settings, found)
}

func (s *Store) pebbleSettings(opts Options) pebble.Options {
	log := logger{fail: s.fail, onFatal: opts.OnFatal}
	return pebble.Options{
		FS:                    s.files,
		Lock:                  s.lock,
		FormatMajorVersion:    pebble.FormatValueSeparation,
		Logger:                log,
		EventListener:         &pebble.EventListener{FlushEnd: log.flushEnded, DataCorruption: pauseOnDamage},
		L0StopWritesThreshold: stopWritesThreshold,
	}
}

// closeInspected closes the read-only database that inspect left open, if it left one.
func (s *Store) closeInspected() error {
	if s.db == nil {
		return nil
	}
	err := s.db.Close()
	s.db = nil
	return err
}

// openForWriting also brings a new store, or one of version 1, to the current version.
func (s *Store) openForWriting(settings pebble.Options, found inspection) error {
	isMigration := found.version == firstVersion
	if isMigration {
		// Only a store without counters gets the checks of version 1. With them, a crash from here on is not
		// taken for damage that version 1 left.
		if err := writeCounters(s.files, s.dir, 0); err != nil {
			return err
		}
	}
	var err error
	s.db, err = pebble.Open(s.dir, &settings)
	if err != nil {
		return describeDamage(err)
	}
	if err := s.startWriting(found.lastWrite); err != nil {
		return err
	}
	if found.version == currentVersion {
		return nil
	}
	if err := s.commit(set(versionKey, []byte(currentVersion))); err != nil {
		return err
	}
	if isMigration {
		// The writes of version 1 have no numbers. A flush records the first numbered write after them in the
		// manifest, so that they cannot be lost without it.
		return s.db.Flush()
	}
	return nil
}
