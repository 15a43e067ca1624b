package keys

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"slices"

	"github.com/consensys/gnark-crypto/ecc"

	"github.com/turnfold/turnfold/internal/atomicfile"
	"github.com/turnfold/turnfold/internal/jsonfile"
)

const (
	maxEntries = 1024
	// maxProvingKeySize is five times the key of the widest fold.
	maxProvingKeySize = 8 << 30
)

var (
	// The versions have the same fields. A set keeps the one that it was started with,
	// which is the only record of that: see [Listing.Version].
	manifestFormat = jsonfile.Format{Name: "turnfold-key-set", Version: 2, OldestVersion: 1, MaxBytes: 1 << 20}

	circuitName = regexp.MustCompile(`^[\w.-]+(/[\w.-]+)*$`)
	curveNames  = map[ecc.ID]string{ecc.BLS12_377: "bls12-377", ecc.BW6_761: "bw6-761"}
)

// An Entry ties a pair of keys to the circuit that they were made for.
type Entry struct {
	Circuit            string `json:"circuit"`
	Curve              string `json:"curve"` // "bls12-377" or "bw6-761"
	CircuitDigest      Digest `json:"circuit_digest"`
	Constraints        int    `json:"constraints"`
	VerifyingKeyDigest Digest `json:"verifying_key_digest"`
	ProvingKeyDigest   Digest `json:"proving_key_digest"`
	ProvingKeySize     int64  `json:"proving_key_bytes"`
	// Ceremony is zero unless the keys are said to come from one. See [Origin].
	Ceremony Ceremony `json:"ceremony,omitzero"`
}

func (e Entry) curve() ecc.ID {
	for id, name := range curveNames {
		if name == e.Curve {
			return id
		}
	}
	return ecc.UNKNOWN
}

func checkCircuitName(name string) error {
	if len(name) > 128 || !circuitName.MatchString(name) {
		return fmt.Errorf("%w for a circuit: %.40q", ErrName, name)
	}
	return nil
}

func checkEntries(entries []Entry) error {
	if len(entries) > maxEntries {
		return fmt.Errorf("%d circuits are more than the limit of %d", len(entries), maxEntries)
	}
	seen := make(map[string]bool)
	for _, e := range entries {
		if err := checkCircuitName(e.Circuit); err != nil {
			return err
		}
		switch {
		case seen[e.Circuit]:
			return fmt.Errorf("%s is listed twice", e.Circuit)
		case e.curve() == ecc.UNKNOWN:
			return fmt.Errorf("%s is on the unknown curve %.40q", e.Circuit, e.Curve)
		case e.Constraints < 1:
			return fmt.Errorf("%s has %d constraints", e.Circuit, e.Constraints)
		case e.ProvingKeySize < 1 || e.ProvingKeySize > maxProvingKeySize:
			return fmt.Errorf("the proving key of %s has %d bytes, outside 1 to %d", e.Circuit, e.ProvingKeySize, int64(maxProvingKeySize))
		case e.Ceremony != Ceremony{} && min(e.Ceremony.Phase1, e.Ceremony.Phase2) < 1:
			return fmt.Errorf("the ceremony of %s has a phase with no contributions", e.Circuit)
		}
		seen[e.Circuit] = true
	}
	return nil
}

// A manifest is a key set on disk. It is written last, and so names no key whose
// making or import was cut short.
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

// readManifest takes a file that does not exist for a set with no keys yet.
func readManifest(path string) (*manifest, error) {
	f, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return &manifest{Header: manifestFormat.Header()}, nil
	} else if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()

	m, err := jsonfile.Read[manifest](f, manifestFormat)
	if errors.Is(err, ErrMalformed) {
		return nil, damaged(path, err.Error())
	} else if err != nil {
		return nil, err
	}
	if err := checkEntries(m.Keys); err != nil {
		return nil, damaged(path, err.Error())
	}
	return m, nil
}

func (m *manifest) find(circuit string) (Entry, bool) {
	i := slices.IndexFunc(m.Keys, func(e Entry) bool { return e.Circuit == circuit })
	if i < 0 {
		return Entry{}, false
	}
	return m.Keys[i], true
}

func (m *manifest) vouchFor(circuit string) {
	if !slices.Contains(m.FirstHand, circuit) {
		m.FirstHand = append(m.FirstHand, circuit)
	}
}

func (m *manifest) write(path string) error {
	if err := checkEntries(m.Keys); err != nil {
		return err
	}
	text, err := jsonfile.Marshal(m)
	if err != nil {
		return err
	}
	return atomicfile.Write(path, text, filePerm)
}
