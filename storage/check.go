package storage

import (
	"bytes"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/game"
)

// CheckRecords decodes every stored record, proof file, match and row, and returns an
// error for each that it cannot. With [Open], which checks the files, that is all of the
// store. Leaves and folds are not verified here: each is before it is used.
func (s *Store) CheckRecords() (faults []error) {
	err := s.scan("", func(key string, value []byte) error {
		if err := decode(key, value); err != nil {
			faults = append(faults, damaged(key, err))
		}
		return nil
	})
	if err != nil {
		faults = append(faults, err)
	}
	return faults
}

func decode(key string, value []byte) (err error) {
	switch {
	case strings.HasPrefix(key, recordPrefix):
		err = json.Unmarshal(value, new(Record))
	case strings.HasPrefix(key, proofPrefix):
		_, err = aggregator.ReadProof(bytes.NewReader(value))
	case strings.HasPrefix(key, matchPrefix):
		_, err = game.ReadMatch(bytes.NewReader(value))
	case strings.HasPrefix(key, tablePrefix):
		err = json.Unmarshal(value, new(jsontext.Value))
	}
	return err
}
