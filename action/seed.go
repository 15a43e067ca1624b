package action

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"fmt"

	"github.com/turnfold/turnfold/internal/arith"
	"github.com/turnfold/turnfold/internal/jsonfile"
)

// A Seed derives all of one seat's dice secrets and salts in one match. It is 32
// random bytes, which must stay private and serve no other match.
type Seed [32]byte

// DiceSecret returns the secret for the seat's roll k, from 0.
func (s Seed) DiceSecret(k int) Digest { return s.derive("dice", k) }

// Salt returns the salt of a secret that the action with this nonce hides or changes.
func (s Seed) Salt(nonce int) Digest { return s.derive("salt", nonce) }

// SealSalt returns the salt of a move that the action with this nonce seals.
func (s Seed) SealSalt(nonce int) Digest { return s.derive("seal", nonce) }

func (s Seed) derive(purpose string, n int) Digest {
	prf := hmac.New(sha256.New, s[:])
	fmt.Fprintf(prf, "%s/%d", purpose, n)
	return arith.ElementOf([32]byte(prf.Sum(nil)))
}

// MarshalText returns 64 hex digits.
func (s Seed) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, s[:]), nil }

// UnmarshalText accepts only what MarshalText returns.
func (s *Seed) UnmarshalText(text []byte) error { return jsonfile.DecodeHex(s[:], text) }
