package keys

import (
	"crypto/sha256"
	"encoding/hex"

	"github.com/turnfold/turnfold/internal/jsonfile"
)

// shortDigits is how many hex digits [Digest.Short] keeps.
const shortDigits = 12

// A Digest is the SHA-256 of a key file, an exported file or a circuit. As text it is
// always 64 lower-case hex digits.
type Digest [sha256.Size]byte

// ParseDigest reads what [Digest.String] returns, and no other spelling.
func ParseDigest(text string) (Digest, error) {
	var d Digest
	err := d.UnmarshalText([]byte(text))
	return d, err
}

// String returns the digest in hex.
func (d Digest) String() string { return hex.EncodeToString(d[:]) }

// Short returns enough of the digest for a person to tell it from another.
func (d Digest) Short() string { return d.String()[:shortDigits] }

// MarshalText implements [encoding.TextMarshaler].
func (d Digest) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (d *Digest) UnmarshalText(text []byte) error { return jsonfile.DecodeHex(d[:], text) }
