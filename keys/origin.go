package keys

import "fmt"

// An Origin says where keys came from, and so who could forge their proofs.
type Origin struct {
	// Ceremony is zero for keys that one party made.
	Ceremony Ceremony `json:"ceremony,omitzero"`
	// FirstHand holds if this home made the keys, or derived them from the transcript.
	// Otherwise they were imported, and Ceremony is only their exporter's word.
	FirstHand bool `json:"first_hand"`
}

// String describes the origin in a phrase, such as "made here".
func (o Origin) String() string {
	if o.Ceremony == (Ceremony{}) {
		if o.FirstHand {
			return "made here"
		}
		return "imported"
	}
	// This shows 128 bits of the digest. [Digest.Short] would not do: whoever picks a
	// transcript's last beacon can try beacons until the first few digits are those of a
	// ceremony that people trust.
	c := o.Ceremony
	ceremony := fmt.Sprintf("ceremony %.32s (%d + %d contributions)", c.Transcript, c.Phase1, c.Phase2)
	if o.FirstHand {
		return "from " + ceremony + ", checked here"
	}
	return "imported, said to be from " + ceremony + ", not checked here"
}

// ClaimedOrigin is the origin of an entry that was read from an exported file.
func (e Entry) ClaimedOrigin() Origin { return Origin{Ceremony: e.Ceremony} }

// Origin says where the set's keys for a circuit came from, or fails with [ErrMissing].
func (s *Set) Origin(circuit string) (Origin, error) {
	m, err := s.manifest()
	if err != nil {
		return Origin{}, err
	}
	e, found := m.find(circuit)
	if !found {
		return Origin{}, s.errNoEntry(m, circuit)
	}
	return m.origin(e), nil
}
