package keys

import (
	"errors"
	"io/fs"
	"slices"

	"github.com/turnfold/turnfold/internal/jsonfile"
)

// Both versions have the same fields. A set keeps the version that it was started with:
// see [Listing.Version].
var manifestFormat = jsonfile.Format{Name: "turnfold-key-set", Version: 2, OldestVersion: 1, MaxBytes: 1 << 20}

// A manifest is the file that lists a set's keys.
type manifest struct {
	jsonfile.Header
	// Imported is set for good by the first entry that comes from elsewhere, or from
	// a ceremony. A key made here after that would give proofs that the set's other
	// users reject.
	Imported bool    `json:"imported"`
	Keys     []Entry `json:"keys"`
	// FirstHand names the circuits whose keys this home made, or derived from their
	// transcript. It is kept out of the entries so that no export can claim it.
	FirstHand []string `json:"first_hand,omitzero"`
}

// readManifest returns an empty manifest for a set that has no file yet.
func (s *store) readManifest(set string) (*manifest, error) {
	f, err := s.dir.OpenManifest(set)
	if errors.Is(err, fs.ErrNotExist) {
		return &manifest{Header: manifestFormat.Header()}, nil
	}
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()

	m, err := jsonfile.Read[manifest](f, manifestFormat)
	if errors.Is(err, ErrMalformed) {
		return nil, damaged(s.dir.ManifestPath(set), err.Error())
	}
	if err != nil {
		return nil, err
	}
	if err := checkEntries(m.Keys); err != nil {
		return nil, damaged(s.dir.ManifestPath(set), err.Error())
	}
	return m, nil
}

func (m *manifest) find(circuit string) (e Entry, found bool) {
	for _, e := range m.Keys {
		if e.Circuit == circuit {
			return e, true
		}
	}
	return Entry{}, false
}

func (m *manifest) markFirstHand(circuit string) {
	if !slices.Contains(m.FirstHand, circuit) {
		m.FirstHand = append(m.FirstHand, circuit)
	}
}

// origin says where one of the manifest's entries came from.
func (m *manifest) origin(e Entry) Origin {
	isFirstHand := !m.Imported || slices.Contains(m.FirstHand, e.Circuit)
	return Origin{Ceremony: e.Ceremony, FirstHand: isFirstHand}
}
