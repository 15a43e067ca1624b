// Package storage keeps matches and proofs in Pebble.
//
// [Open] returns a [Store], which an aggregator's pipeline fills with Groth16 proofs
// as it works. [Store.Save] then files the finished proof and its match, for
// [Store.List] and [Store.Find]. Every write is synced before it returns, and is
// whole or absent after a crash. Only one process can have a store open.
//
// [Open] refuses a store that lacks any write that it once acknowledged. writes.go explains how it can tell.
//
// A server keeps its own records in a [Table], and writes them with [Store.Commit].
package storage

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/vfs"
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

	// failed ends, with the reason as its cause, once the store can take no more writes.
	failed context.Context
	fail   context.CancelCauseFunc
}

// Close releases the store to other processes. A store that has failed is left as a crash would leave it,
// because Pebble may never release its own locks.
func (s *Store) Close() error {
	var dbErr, countersErr error
	if s.db != nil && s.failed.Err() == nil {
		dbErr = s.db.Close()
		countersErr = s.counters.close()
	}
	lockErr := s.lock.Close()
	return errors.Join(dbErr, countersErr, lockErr)
}
