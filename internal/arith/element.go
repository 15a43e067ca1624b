package arith

import (
	"encoding/hex"
	"errors"
	"math/big"

	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"

	"github.com/turnfold/turnfold/internal/jsonfile"
)

// An Element is a field element outside a computation, such as a digest, a secret
// or a commitment.
type Element fr.Element

// ElementOf returns the element that holds the first 31 bytes of a digest.
func ElementOf(digest [32]byte) Element {
	return Element(*new(fr.Element).SetBytes(digest[:fr.Bytes-1]))
}

// Bytes returns e in big-endian order.
func (e Element) Bytes() [fr.Bytes]byte { return (*fr.Element)(&e).Bytes() }

// Big returns e as an integer.
func (e Element) Big() *big.Int { return (*fr.Element)(&e).BigInt(new(big.Int)) }

func (e Element) String() string {
	bytes := e.Bytes()
	return hex.EncodeToString(bytes[:])
}

// MarshalText returns 64 hex digits.
func (e Element) MarshalText() ([]byte, error) { return []byte(e.String()), nil }

// UnmarshalText accepts only what MarshalText returns.
func (e *Element) UnmarshalText(text []byte) error {
	var bytes [fr.Bytes]byte
	if err := jsonfile.DecodeHex(bytes[:], text); err != nil {
		return err
	}
	if (*fr.Element)(e).SetBytesCanonical(bytes[:]) != nil {
		return errors.New("the number is too large for a field element")
	}
	return nil
}

// Value returns e as a known value.
func (e Element) Value() Value { return Value{known: fr.Element(e)} }
