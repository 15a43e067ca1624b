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

func (t Table[Row]) key(key string) string { return tablePrefix + string(t) + "/" + key }

func (t Table[Row]) decode(key string, value []byte) (row Row, err error) {
	if err := json.Unmarshal(value, &row); err != nil {
		return row, damaged(key, err)
	}
	return row, nil
}

// Get returns the row with this key, or nil.
func (t Table[Row]) Get(s *Store, key string) (*Row, error) {
	value, err := s.get(t.key(key))
	if value == nil || err != nil {
		return nil, err
	}
	row, err := t.decode(t.key(key), value)
	return &row, err
}

// An Entry is a row, with what follows the prefix in its key.
type Entry[Row any] struct {
	Suffix string
	Row    Row
}

var errEnough = errors.New("enough rows")

// Scan yields the rows whose keys are prefix and then a suffix greater than after.
// An error is the last thing that it yields.
func (t Table[Row]) Scan(s *Store, prefix, after string) iter.Seq2[Entry[Row], error] {
	return func(yield func(Entry[Row], error) bool) {
		prefix := t.key(prefix)
		err := s.scanFrom(prefix, after+"\x00", func(key string, value []byte) error {
			row, err := t.decode(key, value)
			if err == nil && !yield(Entry[Row]{strings.TrimPrefix(key, prefix), row}, nil) {
				return errEnough
			}
			return err
		})
		if err != nil && !errors.Is(err, errEnough) {
			yield(Entry[Row]{}, err)
		}
	}
}

// A Write is one change to a table, for [Store.Commit].
type Write func(*pebble.Batch) error

// Put returns the write that sets a row.
func (t Table[Row]) Put(key string, row Row) Write {
	value, err := json.Marshal(row)
	return func(batch *pebble.Batch) error { return errors.Join(err, batch.Set([]byte(t.key(key)), value, nil)) }
}

// Delete returns the write that removes a row, if it is there.
func (t Table[Row]) Delete(key string) Write { return remove(t.key(key)) }

// Commit makes all of the writes or none, and returns once they will survive a
// crash. It fails as [Store.Guard] does.
func (s *Store) Commit(writes ...Write) error {
	return s.Guard(func() error { return s.commit(writes...) })
}
