package keys

// A Listing describes a set.
type Listing struct {
	Name string `json:"name"`
	// Version is that of the manifest when the set was started, and never changes. It
	// tells a caller which circuits the holders of the set's exports can be expected to have.
	Version  int         `json:"version"`
	Imported bool        `json:"imported"`
	Keys     []ListedKey `json:"keys"` // in the order they were added
}

// A ListedKey is an entry, with what this machine knows about it.
type ListedKey struct {
	Entry
	HasProvingKey bool   `json:"has_proving_key"`
	Origin        Origin `json:"origin"`
}

// List describes the set without reading any key.
func (s *Set) List() (*Listing, error) {
	m, err := s.manifest()
	if err != nil {
		return nil, err
	}
	listed := make([]ListedKey, len(m.Keys))
	for i, e := range m.Keys {
		listed[i] = ListedKey{Entry: e, HasProvingKey: s.store.hasProvingKey(e), Origin: m.origin(e)}
	}
	return &Listing{Name: s.name, Version: m.Version, Imported: m.Imported, Keys: listed}, nil
}

// Find returns the circuit's keys, if the set has them.
func (l *Listing) Find(circuit string) (key ListedKey, found bool) {
	for _, key := range l.Keys {
		if key.Circuit == circuit {
			return key, true
		}
	}
	return ListedKey{}, false
}
