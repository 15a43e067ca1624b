package storage

import (
	"bytes"
	"errors"

	"github.com/cockroachdb/pebble/v2"
)

// get returns nil for a key that is absent.
func (s *Store) get(key string) ([]byte, error) {
	value, closer, err := s.db.Get([]byte(key))
	if errors.Is(err, pebble.ErrNotFound) {
		return nil, nil
	}
	if err != nil {
		return nil, describeDamage(err)
	}
	// Pebble's bytes are valid only until the closer is called.
	value = bytes.Clone(value)
	err = closer.Close()
	return value, err
}

// A visitor is given one key and its value, which is valid only during the call. An error ends the scan.
type visitor func(key string, value []byte) error

// scan visits the keys that start with prefix, in order.
func (s *Store) scan(prefix string, visit visitor) error {
	return s.scanFrom(prefix, "", visit)
}

// scanFrom is like scan, and skips the keys that sort before prefix+start.
func (s *Store) scanFrom(prefix, start string, visit visitor) error {
	iter, err := s.db.NewIter(&pebble.IterOptions{LowerBound: []byte(prefix), UpperBound: pastPrefix(prefix)})
	if err != nil {
		return err
	}
	var visitErr error
	for iter.SeekGE([]byte(prefix + start)); iter.Valid(); iter.Next() {
		value, readErr := iter.ValueAndErr()
		if readErr != nil {
			break // The iterator keeps this error, and Close returns it.
		}
		visitErr = visit(string(iter.Key()), value)
		if visitErr != nil {
			break
		}
	}
	closeErr := iter.Close()
	return errors.Join(visitErr, describeDamage(closeErr))
}
