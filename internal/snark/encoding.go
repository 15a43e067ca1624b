package snark

import (
	"bytes"
	"fmt"
	"io"

	"github.com/consensys/gnark-crypto/ecc"
	"golang.org/x/sync/errgroup"

	"github.com/turnfold/turnfold/internal/curve"
	"github.com/turnfold/turnfold/internal/groth16"
)

// Proofs and verifying keys travel in gnark's compressed format. Its counts are
// never read here: the length of the data fixes every offset, and the decoded
// value must encode back to the same bytes, which leaves it one spelling.
const (
	// countSize is the length of each count.
	countSize = 4

	// maxPublicInputs bounds the subgroup checks that one key can ask for.
	maxPublicInputs = 256
)

// EncodeProof returns a proof's one encoding: 244 bytes on BLS12-377, and 388 on BW6-761.
func EncodeProof(proof groth16.Proof) []byte { return encode(proof) }

// EncodeVerifyingKey returns a verifying key's one encoding.
func EncodeVerifyingKey(vk groth16.VerifyingKey) []byte { return encode(vk) }

func encode(value io.WriterTo) []byte {
	var buf bytes.Buffer
	_, _ = value.WriteTo(&buf) // Only the writer could fail, and a Buffer does not.
	return buf.Bytes()
}

// DecodeProof reads untrusted bytes as a proof whose three points are finite and
// in their prime-order subgroups, or fails with [ErrEncoding].
func DecodeProof(id ecc.ID, data []byte) (groth16.Proof, error) {
	s, err := schemeOf(id)
	if err != nil {
		return nil, err
	}
	return s.decodeProof(data)
}

// decodeProof reads A, B and C. A zero count of commitments and the identity, as
// their proof of knowledge, must follow.
func (c *typedScheme[S, G1, G2]) decodeProof(data []byte) (groth16.Proof, error) {
	size := 3*c.G1.CompressedSize + c.G2.CompressedSize + countSize
	if len(data) != size {
		return nil, fmt.Errorf("%w: a %s proof has %d bytes, got %d", ErrEncoding, c.ID, size, len(data))
	}
	result := groth16.NewProof(c.ID)
	pi := c.Proof(result)
	in := &decoder{data: data}
	decodePoint(in, c.G1, "A", pi.A)
	decodePoint(in, c.G2, "B", pi.B)
	decodePoint(in, c.G1, "C", pi.C)
	if err := in.finish(result); err != nil {
		return nil, err
	}
	return result, nil
}

// DecodeVerifyingKey reads untrusted bytes as a verifying key whose points are
// all finite and in their prime-order subgroups, or fails with [ErrEncoding].
func DecodeVerifyingKey(id ecc.ID, data []byte) (groth16.VerifyingKey, error) {
	s, err := schemeOf(id)
	if err != nil {
		return nil, err
	}
	return s.decodeVerifyingKey(data)
}

// decodeVerifyingKey reads six points, a count and that many points K. Two zero
// counts of commitments must follow.
func (c *typedScheme[S, G1, G2]) decodeVerifyingKey(data []byte) (groth16.VerifyingKey, error) {
	sizeOfK := len(data) - 3*(c.G1.CompressedSize+c.G2.CompressedSize+countSize)
	wires := sizeOfK / c.G1.CompressedSize
	if sizeOfK%c.G1.CompressedSize != 0 || wires < 1 || wires > 1+maxPublicInputs {
		return nil, fmt.Errorf("%w: no %s verifying key has %d bytes", ErrEncoding, c.ID, len(data))
	}
	result := groth16.NewVerifyingKey(c.ID)
	vk := c.VerifyingKey(result)
	in := &decoder{data: data}
	decodePoint(in, c.G1, "α", &vk.G1.Alpha)
	decodePoint(in, c.G1, "β", &vk.G1.Beta)
	decodePoint(in, c.G2, "β", vk.Beta)
	decodePoint(in, c.G2, "γ", vk.Gamma)
	decodePoint(in, c.G1, "δ", &vk.G1.Delta)
	decodePoint(in, c.G2, "δ", vk.Delta)
	in.offset += countSize
	vk.G1.K = make([]G1, wires)
	for i := range vk.G1.K {
		decodePoint(in, c.G1, "K", &vk.G1.K[i])
	}
	if err := in.finish(result); err != nil {
		return nil, err
	}
	if err := vk.Precompute(); err != nil {
		return nil, err
	}
	return result, nil
}

// A decoder steps through data whose length is already checked. The points cost
// more than the pairing check that they are for, so they are decoded in parallel.
type decoder struct {
	data   []byte
	offset int
	points errgroup.Group
}

// decodePoint starts to decode the next point, which is set once [decoder.finish] returns.
func decodePoint[P comparable](in *decoder, g curve.Group[P], name string, point *P) {
	data := in.data[in.offset:][:g.CompressedSize]
	in.offset += g.CompressedSize
	in.points.Go(func() error {
		if err := g.Decompress(point, data); err != nil {
			return fmt.Errorf("%w: point %s: %w", ErrEncoding, name, err)
		}
		var identity P
		if *point == identity {
			return fmt.Errorf("%w: point %s is at infinity", ErrEncoding, name)
		}
		return nil
	})
}

// finish waits for the points, and checks that their value encodes back to the data.
func (in *decoder) finish(value io.WriterTo) error {
	if err := in.points.Wait(); err != nil {
		return err
	}
	if !bytes.Equal(encode(value), in.data) {
		return fmt.Errorf("%w: the bytes between and after the points are wrong", ErrEncoding)
	}
	return nil
}
