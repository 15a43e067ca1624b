package storage

import (
	"bytes"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/game"
)

// CheckRecords decodes every stored record, proof file, match and row, and returns an
// error for each that it cannot. With [Open], which checks the files, that is all of the
// store. Groth16 proofs are not verified here, because each is verified before it is used.
func (s *Store) CheckRecords() []error {
	var faults []error
	for _, prefix := range []string{matchPrefix, proofPrefix, recordPrefix, tablePrefix} {
		err := s.scan(prefix, func(key string, value []byte) error {
			if err := checkDecodes(prefix, value); err != nil {
				faults = append(faults, damagedValue(key, err))
			}
			return nil
		})
		if err != nil {
			return append(faults, err)
		}
	}
	return faults
}

func checkDecodes(prefix string, value []byte) error {
	var err error
	switch prefix {
	case recordPrefix:
		err = json.Unmarshal(value, new(Record))
	case proofPrefix:
		_, err = aggregator.ReadProof(bytes.NewReader(value))
	case matchPrefix:
		_, err = game.ReadMatch(bytes.NewReader(value))
	case tablePrefix:
		// Only a table's owner knows the type of its rows.
		err = json.Unmarshal(value, new(jsontext.Value))
	}
	return err
}
