package snark

import (
	"bytes"
	"fmt"
	"io"

	"github.com/consensys/gnark-crypto/ecc"
	"github.com/consensys/gnark/backend/groth16"
	"golang.org/x/sync/errgroup"
)

// Proofs and verifying keys travel in gnark's compressed format. Its counts are
// never read here: the length of the data fixes every offset, and the decoded
// value must encode back to the same bytes, which leaves it one spelling.
const (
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
func DecodeProof(curve ecc.ID, data []byte) (groth16.Proof, error) {
	s, err := schemeOf(curve)
	if err != nil {
		return nil, err
	}
	return s.decodeProof(data)
}

// decodeProof reads A, B and C. A zero count of commitments and the identity, as
// their proof of knowledge, must follow.
func (c *curve[S, G1, G2]) decodeProof(data []byte) (groth16.Proof, error) {
	if size := 3*c.g1.compressedSize + c.g2.compressedSize + countSize; len(data) != size {
		return nil, fmt.Errorf("%w: a %s proof has %d bytes, got %d", ErrEncoding, c.id, size, len(data))
	}
	result := groth16.NewProof(c.id)
	pi := c.proof(result)
	in := &decoder{data: data}
	c.g1.decode(in, "A", pi.a)
	c.g2.decode(in, "B", pi.b)
	c.g1.decode(in, "C", pi.c)
	if err := in.finish(result); err != nil {
		return nil, err
	}
	return result, nil
}

// DecodeVerifyingKey reads untrusted bytes as a verifying key whose points are
// all finite and in their prime-order subgroups, or fails with [ErrEncoding].
func DecodeVerifyingKey(curve ecc.ID, data []byte) (groth16.VerifyingKey, error) {
	s, err := schemeOf(curve)
	if err != nil {
		return nil, err
	}
	return s.decodeVerifyingKey(data)
}

// decodeVerifyingKey reads six points, a count and that many points K. Two zero
// counts of commitments must follow.
func (c *curve[S, G1, G2]) decodeVerifyingKey(data []byte) (groth16.VerifyingKey, error) {
	sizeOfK := len(data) - 3*(c.g1.compressedSize+c.g2.compressedSize+countSize)
	wires := sizeOfK / c.g1.compressedSize
	if sizeOfK%c.g1.compressedSize != 0 || wires < 1 || wires > 1+maxPublicInputs {
		return nil, fmt.Errorf("%w: no %s verifying key has %d bytes", ErrEncoding, c.id, len(data))
	}
	result := groth16.NewVerifyingKey(c.id)
	vk := c.verifyingKey(result)
	in := &decoder{data: data}
	c.g1.decode(in, "α", &vk.g1.Alpha)
	c.g1.decode(in, "β", &vk.g1.Beta)
	c.g2.decode(in, "β", vk.beta)
	c.g2.decode(in, "γ", vk.gamma)
	c.g1.decode(in, "δ", &vk.g1.Delta)
	c.g2.decode(in, "δ", vk.delta)
	in.offset += countSize
	vk.g1.K = make([]G1, wires)
	for i := range vk.g1.K {
		c.g1.decode(in, "K", &vk.g1.K[i])
	}
	if err := in.finish(result); err != nil {
		return nil, err
	}
	return result, vk.precompute()
}

// A decoder steps through data whose length is already checked. The points cost
// more than the pairing check that they are for, so they are decoded in parallel.
type decoder struct {
	data   []byte
	offset int
	points errgroup.Group
}

// decode has set the point by the time that [decoder.finish] returns.
func (g group[P]) decode(in *decoder, name string, point *P) {
	data := in.data[in.offset:][:g.compressedSize]
	in.offset += g.compressedSize
	in.points.Go(func() error {
		if err := g.decompress(point, data); err != nil {
			return fmt.Errorf("%w: point %s: %w", ErrEncoding, name, err)
		}
		if identity := new(P); *point == *identity {
			return fmt.Errorf("%w: point %s is at infinity", ErrEncoding, name)
		}
		return nil
	})
}

func (in *decoder) finish(value io.WriterTo) error {
	if err := in.points.Wait(); err != nil {
		return err
	}
	if !bytes.Equal(encode(value), in.data) {
		return fmt.Errorf("%w: the bytes between and after the points are wrong", ErrEncoding)
	}
	return nil
}
