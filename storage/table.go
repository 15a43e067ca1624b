package storage

import (
	"errors"
	"iter"
	"strings"

	"github.com/cockroachdb/pebble/v2"
	"github.com/go-json-experiment/json"
)

// A Table is a named set of rows that another package keeps in the store, as JSON
// in order of key. Its name has no slash, and its rows are part of the store's format.
type Table[Row any] string

func (t Table[Row]) storeKey(key string) string { return tablePrefix + string(t) + "/" + key }

func (t Table[Row]) decode(key string, value []byte) (Row, error) {
	var row Row
	if err := json.Unmarshal(value, &row); err != nil {
		return row, damagedValue(key, err)
	}
	return row, nil
}

// Get returns the row with this key, or nil.
func (t Table[Row]) Get(s *Store, key string) (*Row, error) {
	storeKey := t.storeKey(key)
	value, err := s.get(storeKey)
	if err != nil || value == nil {
		return nil, err
	}
	row, err := t.decode(storeKey, value)
	return &row, err
}

// An Entry is a row, with what follows the prefix in its key.
type Entry[Row any] struct {
	Suffix string
	Row    Row
}

// errStopped ends a scan whose caller wants no more rows.
var errStopped = errors.New("the scan was stopped")

// Scan yields the rows whose keys are prefix and then a suffix greater than after.
// An error is the last thing that it yields.
func (t Table[Row]) Scan(s *Store, prefix, after string) iter.Seq2[Entry[Row], error] {
	storePrefix := t.storeKey(prefix)
	firstSuffix := after + "\x00" // No text sorts between the two.
	return func(yield func(Entry[Row], error) bool) {
		err := s.scanFrom(storePrefix, firstSuffix, func(key string, value []byte) error {
			row, err := t.decode(key, value)
			if err != nil {
				return err
			}
			entry := Entry[Row]{Suffix: strings.TrimPrefix(key, storePrefix), Row: row}
			if !yield(entry, nil) {
				return errStopped
			}
			return nil
		})
		if err != nil && !errors.Is(err, errStopped) {
			yield(Entry[Row]{}, err)
		}
	}
}

// A Write is one change to a table, for [Store.Commit].
type Write func(*pebble.Batch) error

// Put returns the write that sets a row. If the row cannot be encoded, the commit fails.
func (t Table[Row]) Put(key string, row Row) Write {
	value, err := json.Marshal(row)
	if err != nil {
		return func(*pebble.Batch) error { return err }
	}
	return set(t.storeKey(key), value)
}

// Delete returns the write that removes a row, if it is there.
func (t Table[Row]) Delete(key string) Write { return remove(t.storeKey(key)) }

// Commit makes all of the writes or none, and returns once they will survive a
// crash. It fails as [Store.Guard] does.
func (s *Store) Commit(writes ...Write) error {
	return s.Guard(func() error { return s.commit(writes...) })
}
