package snark

import (
	"encoding/binary"
	"fmt"
	"io"
	"math/bits"

	"github.com/consensys/gnark-crypto/ecc"

	"github.com/turnfold/turnfold/internal/curve"
	"github.com/turnfold/turnfold/internal/groth16"
	"github.com/turnfold/turnfold/internal/msm/hugepage"
)

// A proving key is written as a [keyHeader], a byte of flags for each wire, and its points.
const (
	flagAbsentA = 1
	flagAbsentB = 2

	magicSize = 24
	// These points stand before the lists: α, β and δ in G1, and β and δ in G2.
	singlesInG1 = 3
	singlesInG2 = 2
)

// keyVersions are the versions of the format, by the form that they hold.
var keyVersions = map[Form]int{Standard: 1, Lagrange: 2}

type keyHeader struct {
	Magic [magicSize]byte // the format, its version and the curve, padded with zeros
	// Rows is the size of the domain in the standard form, and otherwise the constraints.
	Rows    uint32
	Wires   uint32
	A, B, K uint32 // the numbers of points
}

// inZ returns the number of points for the quotient.
func (h keyHeader) inZ(form Form) int64 {
	if form == Standard {
		return int64(h.Rows) - 1
	}
	return int64(h.Rows)
}

// bInG1 returns the number of points that B has in G1.
func (h keyHeader) bInG1(form Form) int64 {
	if form == Standard {
		return int64(h.B)
	}
	return 0
}

func (c *typedScheme[S, G1, G2]) magic(form Form) (magic [magicSize]byte) {
	copy(magic[:], fmt.Sprintf("turnfold pk %d %s", keyVersions[form], c.ID))
	return magic
}

func (c *typedScheme[S, G1, G2]) header(form Form, pk curve.ProvingKey[S, G1, G2]) keyHeader {
	h := keyHeader{
		Magic: c.magic(form),
		Rows:  uint32(len(pk.G1.Z)),
		Wires: uint32(len(pk.AbsentA.Wires())),
		A:     uint32(len(pk.G1.A)),
		B:     uint32(len(pk.G2.B)),
		K:     uint32(len(pk.G1.K)),
	}
	if form == Standard {
		h.Rows = uint32(pk.Domain().N)
	}
	return h
}

// keyBytes returns the size of the file that a header starts.
func (c *typedScheme[S, G1, G2]) keyBytes(h keyHeader, form Form) int64 {
	inG1 := singlesInG1 + int64(h.A) + h.bInG1(form) + int64(h.K) + h.inZ(form)
	inG2 := singlesInG2 + int64(h.B)
	pointBytes := inG1*int64(c.G1.EncodedSize) + inG2*int64(c.G2.EncodedSize)
	return int64(binary.Size(h)) + int64(h.Wires) + pointBytes
}

// WriteProvingKey streams a key, which [NewProver] must be able to accept.
func WriteProvingKey(w io.Writer, pk *ProvingKey) error {
	return pk.scheme.writeProvingKey(w, pk.form, pk.points)
}

func (c *typedScheme[S, G1, G2]) writeProvingKey(w io.Writer, form Form, gnarkPK groth16.ProvingKey) error {
	pk := c.ProvingKey(gnarkPK)
	flags := make([]byte, len(pk.AbsentA.Wires()))
	for i := range flags {
		if pk.AbsentA.Wires()[i] {
			flags[i] |= flagAbsentA
		}
		if pk.AbsentB.Wires()[i] {
			flags[i] |= flagAbsentB
		}
	}
	if err := binary.Write(w, binary.LittleEndian, c.header(form, pk)); err != nil {
		return err
	}
	if _, err := w.Write(flags); err != nil {
		return err
	}
	return writeLimbs(w, keySections(pk))
}

// ReadProvingKey streams a key of exactly size bytes, or fails with [ErrEncoding].
// The memory it takes is in proportion to size, whatever the bytes say.
//
// It checks no point, which would take longer than a proof. The caller compares a
// digest instead, and a [Prover] returns no proof that fails to verify.
func ReadProvingKey(id ecc.ID, r io.Reader, size int64) (*ProvingKey, error) {
	s, err := schemeOf(id)
	if err != nil {
		return nil, err
	}
	return s.readProvingKey(r, size)
}

func (c *typedScheme[S, G1, G2]) readProvingKey(r io.Reader, size int64) (*ProvingKey, error) {
	header, form, err := c.readHeader(r, size)
	if err != nil {
		return nil, err
	}
	pk := c.NewProvingKey(int(header.Rows))
	if err := readFlags(r, header.Wires, pk.AbsentA, pk.AbsentB); err != nil {
		return nil, err
	}

	pk.G1.A = hugepage.Make[G1](int(header.A))
	pk.G1.B = hugepage.Make[G1](int(header.bInG1(form)))
	pk.G2.B = hugepage.Make[G2](int(header.B))
	pk.G1.K = hugepage.Make[G1](int(header.K))
	pk.G1.Z = hugepage.Make[G1](int(header.inZ(form)))
	if err := readLimbs(r, keySections(pk)); err != nil {
		return nil, err
	}
	return &ProvingKey{form: form, scheme: c, points: pk.Gnark}, nil
}

// readHeader returns a header only if it describes a key of the given size.
func (c *typedScheme[S, G1, G2]) readHeader(r io.Reader, size int64) (h keyHeader, form Form, err error) {
	headerSize := int64(binary.Size(h))
	if size >= headerSize {
		if err := binary.Read(r, binary.LittleEndian, &h); err != nil {
			return h, form, err
		}
	}
	switch {
	case h.Magic == c.magic(Lagrange):
		form = Lagrange
	case h.Magic == c.magic(Standard) && bits.OnesCount32(h.Rows) == 1:
		form = Standard
	default:
		return h, form, fmt.Errorf("%w: not a %s proving key", ErrEncoding, c.ID)
	}
	if want := c.keyBytes(h, form); size != want {
		return h, form, fmt.Errorf("%w: the proving key has %d bytes, expected %d", ErrEncoding, size, want)
	}
	return h, form, nil
}

func readFlags(r io.Reader, wires uint32, a, b curve.Absence) error {
	flags := make([]byte, wires)
	if _, err := io.ReadFull(r, flags); err != nil {
		return err
	}
	absentA := make([]bool, wires)
	absentB := make([]bool, wires)
	for i, flag := range flags {
		if flag > flagAbsentA|flagAbsentB {
			return fmt.Errorf("%w: wire %d of the proving key has unknown flags", ErrEncoding, i)
		}
		absentA[i] = flag&flagAbsentA != 0
		absentB[i] = flag&flagAbsentB != 0
	}
	a.Set(absentA)
	b.Set(absentB)
	return nil
}

// keySections returns the memory of all the key's points, in file order.
func keySections[S, G1, G2 any](pk curve.ProvingKey[S, G1, G2]) [][]uint64 {
	g1 := pk.G1
	g2 := pk.G2
	return [][]uint64{
		limbs(&g1.Alpha, 1), limbs(&g1.Beta, 1), limbs(&g1.Delta, 1), limbs(&g2.Beta, 1), limbs(&g2.Delta, 1),
		allLimbs(g1.A), allLimbs(g1.B), allLimbs(g2.B), allLimbs(g1.K), allLimbs(g1.Z),
	}
}
