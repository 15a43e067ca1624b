package jsonfile

import (
	"bytes"
	"encoding/hex"
	"fmt"
)

// DecodeHex fills dst from text, which must be lower-case hex of exactly that length. A
// value therefore has only one spelling.
func DecodeHex(dst, text []byte) error {
	digits := hex.EncodedLen(len(dst))
	if len(text) != digits || bytes.ContainsAny(text, "ABCDEF") {
		return errNotHex(digits)
	}
	if _, err := hex.Decode(dst, text); err != nil {
		return errNotHex(digits)
	}
	return nil
}

func errNotHex(digits int) error { return fmt.Errorf("expected %d lower-case hex digits", digits) }
