// Package seasonstore keeps seasons in a home's store. Give [Named] or [OfCompetition] to package rollup.
package seasonstore

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/rollup"
	"github.com/turnfold/turnfold/storage"
)

// A server's seasons have a table of their own, so that no command adds to one behind the server's back.
const (
	named         storage.Table[jsontext.Value] = "seasons"
	ofCompetition storage.Table[jsontext.Value] = "competition-seasons"
)

// Named returns the place of the season with this name, which must have no slash.
func Named(store *storage.Store, name string) rollup.Store { return season{store, named, name + "/"} }

// OfCompetition returns the place of the season that a server keeps for a competition.
func OfCompetition(store *storage.Store, id string) rollup.Store {
	return season{store, ofCompetition, id + "/"}
}

type season struct {
	store  *storage.Store
	table  storage.Table[jsontext.Value]
	prefix string
}

func (s season) Get(key string) (jsontext.Value, error) {
	record, err := s.table.Get(s.store, s.prefix+key)
	if err != nil || record == nil {
		return nil, err
	}
	return *record, nil
}

func (s season) Scan(prefix, after string, visit func(string, jsontext.Value) bool) error {
	for entry, err := range s.table.Scan(s.store, s.prefix+prefix, after) {
		if err != nil || !visit(entry.Suffix, entry.Row) {
			return err
		}
	}
	return nil
}

func (s season) Commit(records map[string]jsontext.Value) error {
	var writes []storage.Write
	for key, record := range records {
		if record == nil {
			writes = append(writes, s.table.Delete(s.prefix+key))
		} else {
			writes = append(writes, s.table.Put(s.prefix+key, record))
		}
	}
	return s.store.Commit(writes...)
}
