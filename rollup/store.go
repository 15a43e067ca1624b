package rollup

import (
	"cmp"
	"fmt"
	"iter"
	"maps"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// A Store keeps the records of one season, as JSON in order of key. It is safe for concurrent use. One of the records
// has the operator's secret key.
type Store interface {
	// Get returns the record with this key, or nil.
	Get(key string) (jsontext.Value, error)
	// Scan calls visit with each record whose key is prefix and then a suffix greater than after, until that
	// returns false.
	Scan(prefix, after string, visit func(suffix string, record jsontext.Value) bool) error
	// Commit sets all of some records or none, and returns once they will survive a crash. Nil deletes a record.
	Commit(records map[string]jsontext.Value) error
}

// The keys of a season's records. Each tree also has those that start with its name.
const (
	headKey      = "head"
	numberPrefix = "number/" // a player's key → their number
	placePrefix  = "place/"  // a match ID → the place of its entry
	proofPrefix  = "proof/"  // a digest of a key and some public inputs → a proof of the round in hand
)

// records is a store as it would be after some writes. It keeps its first error, as a step has no way to return one.
type records struct {
	store Store // or nil, for a season that has nothing
	// under has the writes that came before these, or is nil.
	under  *records
	writes map[string]jsontext.Value
	err    error
}

func recordsIn(store Store) *records {
	return &records{store: store, writes: map[string]jsontext.Value{}}
}

// trial returns records whose writes are forgotten unless they are given to [records.keep].
func (r *records) trial() *records {
	trial := recordsIn(r.store)
	trial.under = r
	return trial
}

func (r *records) keep(trial *records) { maps.Copy(r.writes, trial.writes) }

func (r *records) note(err error) { r.err = cmp.Or(r.err, err) }

func (r *records) read(key string) (jsontext.Value, error) {
	text, isWritten := r.writes[key]
	switch {
	case isWritten || r.store == nil:
		return text, nil
	case r.under != nil:
		return r.under.read(key)
	}
	return r.store.Get(key)
}

// get returns a record, or otherwise if there is none.
func get[Record any](r *records, key string, otherwise Record) Record {
	text, err := r.read(key)
	r.note(err)
	if text == nil {
		return otherwise
	}
	return decode[Record](r, key, text)
}

func decode[Record any](r *records, key string, text jsontext.Value) Record {
	var record Record
	if err := json.Unmarshal(text, &record); err != nil {
		r.note(fmt.Errorf("%w: its record %s cannot be read: %w", ErrDamaged, key, err))
	}
	return record
}

func put[Record any](r *records, key string, record Record) {
	text, err := json.Marshal(record)
	r.note(err)
	r.writes[key] = text
}

// scan yields the records that the store has, as [Store.Scan] does. It does not see writes that are pending.
func scan[Record any](r *records, prefix, after string) iter.Seq2[string, Record] {
	return func(yield func(string, Record) bool) {
		r.note(r.store.Scan(prefix, after, func(suffix string, text jsontext.Value) bool {
			record := decode[Record](r, prefix+suffix, text)
			return r.err == nil && yield(suffix, record)
		}))
	}
}

// commit makes the writes, unless there has been an error.
func (r *records) commit() error {
	if r.err != nil {
		return r.err
	}
	return r.store.Commit(r.writes)
}
