package mpc

import (
	"crypto/sha256"
	"io"

	"github.com/turnfold/turnfold/internal/curve"
)

// A contribution views what gnark's Phase1 and Phase2 have in common.
//
// The views reach fields that gnark does not export. Its own way to set them is ReadFrom,
// which believes the counts that it reads, misses 3-torsion, and takes minutes.
type contribution[S, G1, G2 any] struct {
	value io.WriterTo
	// verify has gnark check the contribution that follows this one.
	verify func(next io.WriterTo) error
	// challenge is the hash of the contribution before, to which proofs are bound.
	challenge *[]byte
	proofs    []knowledgeProof[S, G1, G2]
}

// A knowledgeProof views gnark-crypto's proof that a contributor knows a secret x: the
// points x·G and x·R, where R is a hash of x·G, the challenge and a tag.
type knowledgeProof[S, G1, G2 any] struct {
	g1 *G1
	g2 *G2
	// draw picks the secret and writes the proof.
	draw func(secret *S, challenge []byte, tag byte)
}

// A proveFunc is gnark-crypto's UpdateValues, which draws a secret and proves that it knows it.
type proveFunc[S, Proof any] = func(secret *S, challenge []byte, tag byte, _ ...any) Proof

func viewContribution[S, G1, G2, Proof, Phase any, P gnarkPhase[Phase]](
	value P, prove proveFunc[S, Proof], proofs ...*Proof,
) contribution[S, G1, G2] {
	c := contribution[S, G1, G2]{
		value:     value,
		verify:    func(next io.WriterTo) error { return value.Verify(next.(P)) },
		challenge: curve.FieldOf[[]byte](value, "Challenge"),
	}
	for _, proof := range proofs {
		c.proofs = append(c.proofs, knowledgeProof[S, G1, G2]{
			g1: curve.FieldOf[G1](proof, "contributionCommitment"),
			g2: curve.FieldOf[G2](proof, "contributionPok"),
			draw: func(secret *S, challenge []byte, tag byte) {
				*proof = prove(secret, challenge, tag)
			},
		})
	}
	return c
}

// hash is gnark's: that of the contribution's compressed encoding.
func (c contribution[S, G1, G2]) hash() []byte {
	hash := sha256.New()
	_, _ = c.value.WriteTo(hash) // Only the writer could fail, and a hash does not.
	return hash.Sum(nil)
}

// drawSecrets turns c into the start of the next contribution. gnark tags each
// proof with its place in the list.
func (c contribution[S, G1, G2]) drawSecrets() []S {
	*c.challenge = c.hash()
	secrets := make([]S, len(c.proofs))
	for i, proof := range c.proofs {
		proof.draw(&secrets[i], *c.challenge, byte(i))
	}
	return secrets
}
