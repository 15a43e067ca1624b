package snark

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/consensys/gnark-crypto/ecc"
	"github.com/consensys/gnark/constraint"
	"github.com/consensys/gnark/frontend"
	"github.com/consensys/gnark/frontend/cs/r1cs"

	"github.com/turnfold/turnfold/internal/groth16"
)

// A Circuit is a compiled circuit with no commitment. It is never changed, so
// goroutines may share it.
type Circuit struct {
	curve  ecc.ID
	scheme scheme
	cs     constraint.ConstraintSystem
}

// Compile builds the constraints of a circuit over the curve's scalar field.
//
// It refuses a gnark commitment with [ErrCommitment]: that adds points to the
// proof and a pairing to its check, neither of which a fold has room for.
func Compile(id ecc.ID, circuit frontend.Circuit) (*Circuit, error) {
	s, err := schemeOf(id)
	if err != nil {
		return nil, err
	}
	silenceGnark()
	cs, err := frontend.Compile(id.ScalarField(), r1cs.NewBuilder, circuit)
	if err != nil {
		return nil, err
	}
	if len(cs.GetCommitments().CommitmentIndexes()) > 0 {
		return nil, fmt.Errorf("%w, brought in by %s", ErrCommitment, commitmentCause(s.hints(cs)))
	}
	return &Circuit{curve: id, scheme: s, cs: cs}, nil
}

// commitmentCause names the gadget behind a commitment, from the hints it left.
// Each gadget is built on those after it, so the first match is the author's call.
func commitmentCause(hints []string) string {
	all := strings.Join(hints, " ")
	for _, gadget := range []struct{ hint, name string }{
		{"/std/algebra/native/twistededwards.", "twisted Edwards ScalarMul"},
		{"/std/math/emulated.", "emulated field arithmetic (std/math/emulated)"},
		{"/std/rangecheck.", "a range check from std/rangecheck"},
		{"/std/internal/logderivarg.", "a lookup table (std/lookup/logderivlookup)"},
	} {
		if strings.Contains(all, gadget.hint) {
			return gadget.name
		}
	}
	return "a call to Commit"
}

func (c *typedScheme[S, G1, G2]) hints(cs constraint.ConstraintSystem) []string {
	return slices.Collect(maps.Values(c.System(cs).MHintsDependencies))
}

// System returns gnark's constraint system, which the caller must not change.
func (c *Circuit) System() constraint.ConstraintSystem { return c.cs }

// Digest returns a SHA-256 of all that keys depend on: the curve, the numbers of
// wires and the constraints. Names, hints and debug information play no part, so
// it is the same on every machine. Each call reads the whole circuit.
func (c *Circuit) Digest() [32]byte { return c.scheme.digest(c.cs) }

func (c *typedScheme[S, G1, G2]) digest(cs constraint.ConstraintSystem) [32]byte {
	sys := c.System(cs)
	hash := sha256.New()
	const heading = "turnfold circuit 1 %s %d %d %d\n"
	buf := fmt.Appendf(nil, heading, c.ID, sys.PublicWires(), sys.Wires(), sys.NbConstraints)

	// gnark's numbering of coefficients counts those of hints and log lines too.
	// Here they are numbered by first use in a constraint, and spelled out there.
	numbers := make([]uint32, len(sys.Coefficients))
	used := uint32(0)
	for _, sides := range sys.Constraints() {
		for _, side := range sides {
			buf = binary.LittleEndian.AppendUint32(buf, uint32(len(side)))
			for _, term := range side {
				buf = binary.LittleEndian.AppendUint32(buf, term.VID)
				buf = binary.LittleEndian.AppendUint32(buf, numbers[term.CID])
				if numbers[term.CID] == 0 {
					used++
					numbers[term.CID] = used
					buf = append(buf, c.Fr.Bytes(&sys.Coefficients[term.CID])...)
				}
			}
		}
		if len(buf) >= chunkBytes {
			hash.Write(buf)
			buf = buf[:0]
		}
	}
	hash.Write(buf)
	return [32]byte(hash.Sum(nil))
}

// WriteTo saves the circuit for [ReadCircuit], in gnark's encoding.
func (c *Circuit) WriteTo(w io.Writer) (int64, error) { return c.cs.WriteTo(w) }

// ReadCircuit restores a circuit that this same program saved. gnark's decoder
// trusts its input, so the caller must first check that the bytes are intact.
func ReadCircuit(id ecc.ID, r io.Reader) (*Circuit, error) {
	s, err := schemeOf(id)
	if err != nil {
		return nil, err
	}
	silenceGnark()
	cs := groth16.NewCS(id)
	if _, err := cs.ReadFrom(r); err != nil {
		return nil, err
	}
	return &Circuit{curve: id, scheme: s, cs: cs}, nil
}
