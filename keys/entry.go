package keys

import (
	"fmt"
	"regexp"

	"github.com/consensys/gnark-crypto/ecc"
)

const (
	maxEntries = 1024
	// maxProvingKeySize is five times the key of the widest fold.
	maxProvingKeySize int64 = 8 << 30

	verifyingKeyExtension = ".vk"
	provingKeyExtension   = ".pk"
)

var curveNames = map[ecc.ID]string{ecc.BLS12_377: "bls12-377", ecc.BW6_761: "bw6-761"}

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

func (e Entry) isFromCeremony() bool { return e.Ceremony != Ceremony{} }

// mergeCircuitName matches the name of a lift or a join, such as "lift/1". The name of a game's
// circuit has three parts, even if the game is called "lift".
var mergeCircuitName = regexp.MustCompile(`^(lift|join)/[^/]+$`)

// IsForMerging reports whether the keys are a lift's or a join's. It goes by the circuit's name,
// since that is how a verifier finds a key.
func (e Entry) IsForMerging() bool { return mergeCircuitName.MatchString(e.Circuit) }

func (e Entry) verifyingKeyFile() string {
	return e.VerifyingKeyDigest.String() + verifyingKeyExtension
}
func (e Entry) provingKeyFile() string { return e.ProvingKeyDigest.String() + provingKeyExtension }

// provingKey returns the fingerprint that the entry's proving key must have.
func (e Entry) provingKey() fingerprint {
	return fingerprint{digest: e.ProvingKeyDigest, size: e.ProvingKeySize}
}

// checkEntries fails unless the entries could be those of one key set.
func checkEntries(entries []Entry) error {
	if len(entries) > maxEntries {
		return fmt.Errorf("%d circuits are more than the limit of %d", len(entries), maxEntries)
	}
	seen := make(map[string]bool)
	for _, e := range entries {
		if seen[e.Circuit] {
			return fmt.Errorf("%s is listed twice", e.Circuit)
		}
		if err := e.check(); err != nil {
			return err
		}
		seen[e.Circuit] = true
	}
	return nil
}

func (e Entry) check() error {
	if err := checkCircuitName(e.Circuit); err != nil {
		return err
	}
	switch {
	case e.curve() == ecc.UNKNOWN:
		return fmt.Errorf("%s is on the unknown curve %.40q", e.Circuit, e.Curve)
	case e.Constraints < 1:
		return fmt.Errorf("%s has %d constraints", e.Circuit, e.Constraints)
	case e.ProvingKeySize < 1 || e.ProvingKeySize > maxProvingKeySize:
		return fmt.Errorf("the proving key of %s has %d bytes, outside 1 to %d",
			e.Circuit, e.ProvingKeySize, maxProvingKeySize)
	case e.isFromCeremony() && min(e.Ceremony.Phase1, e.Ceremony.Phase2) < 1:
		return fmt.Errorf("the ceremony of %s has a phase with no contributions", e.Circuit)
	}
	return nil
}
