package action

import (
	"errors"
	"hash"
	"slices"

	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"

	"github.com/turnfold/turnfold/internal/arith"
)

// ChallengeTag sets apart the hash of a signature's R, the key and the message.
const ChallengeTag = "signature"

// NewHasher returns the hash to give gnark-crypto's EdDSA when it signs the bytes
// of a [Message]. It takes whole field elements, in big-endian order.
func NewHasher() hash.Hash { return new(hasher) }

// A hasher gathers field elements, and hashes them all at once, as the circuit does.
type hasher struct {
	inputs []arith.Value
}

func (h *hasher) Write(data []byte) (int, error) {
	for block := range slices.Chunk(data, fr.Bytes) {
		var element fr.Element
		if element.SetBytesCanonical(block) != nil {
			return 0, errors.New("action: only whole field elements can be hashed")
		}
		h.inputs = append(h.inputs, Digest(element).Value())
	}
	return len(data), nil
}

func (h *hasher) Sum(prefix []byte) []byte {
	sum := arith.Tag(ChallengeTag).Hash(h.inputs...).Element().Bytes()
	return append(prefix, sum[:]...)
}

func (h *hasher) Reset()         { h.inputs = nil }
func (h *hasher) Size() int      { return fr.Bytes }
func (h *hasher) BlockSize() int { return fr.Bytes }
