// Package storage keeps matches and proofs in Pebble.
//
// [Open] returns a [Store], which an aggregator's pipeline fills with Groth16 proofs
// as it works. [Store.Save] then files the finished proof and its match, for
// [Store.List] and [Store.Find]. Every write is synced before it returns, and is
// whole or absent after a crash. Only one process can have a store open.
//
// A store never shrinks in silence: [Open] refuses one that lacks any write that it
// acknowledged. writes.go explains how it can tell.
//
// A server keeps its own records in a [Table], and writes them with [Store.Commit].
package storage

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/vfs"
)

// Keys are text: one of these prefixes, then hex digests joined by slashes.
const (
	versionKey    = "version"
	leafPrefix    = "leaf/"     // key, from, to → a Groth16 proof
	foldPrefix    = "fold/"     // key, leaf key, hash of the spans → a Groth16 proof
	matchPrefix   = "match/"    // match, its latest state → the match file
	proofPrefix   = "proof/"    // ID → the proof file
	recordPrefix  = "record/"   // ID → a Record
	byMatchPrefix = "by-match/" // match, ID → nothing
	prunedPrefix  = "pruned/"   // match → 1, if it has had no proof since it was pruned
	tablePrefix   = "table/"    // a table's name, its own key → a row
	writePrefix   = "write/"    // the number of the latest write → nothing
)

// The format's version only ever rises, with a migration from each earlier one.
const (
	firstVersion  = "1"
	formatVersion = "2" // numbers its writes
)

var (
	// ErrLocked reports a store that another process has open.
	ErrLocked = errors.New("the store is in use by another process")
	// ErrVersion reports a store that a later release has written.
	ErrVersion = errors.New("the store is in a format that this release cannot read")
	// ErrDamaged reports a file or a record that is not as it was written, or is missing.
	// In an open store it fails only the calls that need that part.
	ErrDamaged = errors.New("the store is damaged")
)

// Options are the settings of a store. The zero value is ready to use.
type Options struct {
	// FS is the file system, or nil for the machine's own.
	FS vfs.FS
	// OnFatal is called if Pebble cannot go on, as when the disk fills in the middle
	// of a write. It must not return. If it is nil, the store panics.
	OnFatal func(error)
	// ReadOnly leaves the store's files as they are, and so refuses every write.
	ReadOnly bool
}

// A Store is an open store. It is safe for concurrent use.
type Store struct {
	db    *pebble.DB
	lock  *pebble.Lock
	files vfs.FS
	dir   string

	applying  sync.Mutex    // puts writes in the log in the order of their numbers
	lastWrite atomic.Uint64 // changes only under applying
	syncing   sync.Mutex    // guards counters
	counters  counters

	failed context.Context
	fail   context.CancelCauseFunc
}

// Open opens the store in dir, and makes it if there is none. It first reads all of
// the store's files. If any is damaged or a write is missing, it fails with
// [ErrDamaged] and changes nothing.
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
		return nil, errors.Join(fmt.Errorf("opening the store in %s: %w", dir, err), s.Close())
	}
	return s, nil
}

// open inspects the store before it opens it for writing, which deletes every file
// that Pebble has no record of, and rewrites others.
func (s *Store) open(opts Options) error {
	log := logger{s.fail, opts.OnFatal}
	settings := pebble.Options{
		FS: s.files, Lock: s.lock, FormatMajorVersion: pebble.FormatValueSeparation,
		Logger: log, EventListener: &pebble.EventListener{FlushEnd: log.flushEnded, DataCorruption: pauseOnDamage},
		// A table that is damaged while the store is open blocks compactions for good.
		// With Pebble's default, that would soon block every write too.
		L0StopWritesThreshold: 1000,
	}
	found, err := s.inspect(settings)
	switch {
	case err != nil:
		return err
	case opts.ReadOnly && s.db == nil:
		return fmt.Errorf("%w: there is no store yet", ErrNotFound)
	case opts.ReadOnly:
		return nil
	}
	if inspected := s.db; inspected != nil {
		s.db = nil
		if err := inspected.Close(); err != nil {
			return err
		}
	}
	if found.version == firstVersion {
		// From here on, a crash must not be taken for damage that version 1 left.
		if err := writeCounters(s.files, s.dir, 0); err != nil {
			return err
		}
	}
	s.db, err = pebble.Open(s.dir, &settings)
	if err != nil {
		return describeDamage(err)
	}
	if err := s.startWriting(found.lastWrite); err != nil {
		return err
	}
	if found.version == formatVersion {
		return nil
	}
	if err := s.commit(set(versionKey, []byte(formatVersion))); err != nil {
		return err
	}
	if found.version == firstVersion {
		// The writes of version 1 have no numbers. A flush records the first numbered
		// write after them in the manifest, so that they cannot be lost without it.
		return s.db.Flush()
	}
	return nil
}

// Close releases the store to other processes. One that has failed is left as a
// crash would leave it, since Pebble may be holding its own locks for good.
func (s *Store) Close() (err error) {
	if s.db != nil && s.failed.Err() == nil {
		err = errors.Join(s.db.Close(), s.counters.close())
	}
	return errors.Join(err, s.lock.Close())
}

// get returns nil for a key that is absent.
func (s *Store) get(key string) ([]byte, error) {
	value, closer, err := s.db.Get([]byte(key))
	if errors.Is(err, pebble.ErrNotFound) {
		return nil, nil
	} else if err != nil {
		return nil, describeDamage(err)
	}
	return bytes.Clone(value), closer.Close()
}

// scan visits the keys that start with prefix, in order. A value dies with its visit.
func (s *Store) scan(prefix string, visit func(key string, value []byte) error) error {
	return s.scanFrom(prefix, "", visit)
}

func (s *Store) scanFrom(prefix, least string, visit func(key string, value []byte) error) error {
	iter, err := s.db.NewIter(&pebble.IterOptions{LowerBound: []byte(prefix), UpperBound: []byte(prefix + "\xff")})
	if err != nil {
		return err
	}
	for iter.SeekGE([]byte(prefix + least)); iter.Valid() && err == nil; iter.Next() {
		value, unreadable := iter.ValueAndErr()
		if unreadable != nil {
			break // Close returns it
		}
		err = visit(string(iter.Key()), value)
	}
	return errors.Join(err, describeDamage(iter.Close()))
}

func key(prefix string, digests ...fmt.Stringer) string {
	parts := make([]string, len(digests))
	for i, digest := range digests {
		parts[i] = digest.String()
	}
	return prefix + strings.Join(parts, "/")
}
