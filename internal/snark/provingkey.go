package snark

import (
	"encoding/binary"
	"fmt"
	"io"
	"math/bits"

	"github.com/consensys/gnark-crypto/ecc"
	"github.com/consensys/gnark/backend/groth16"

	"github.com/turnfold/turnfold/internal/msm/hugepage"
)

// A proving key is written as a [keyHeader], a byte of flags for each wire, and its points.
const (
	flagAbsentA = 1
	flagAbsentB = 2
)

// keyVersions are the versions of the format, by the form that they hold.
var keyVersions = map[Form]int{Standard: 1, Lagrange: 2}

type keyHeader struct {
	Magic [24]byte // the format, its version and the curve, padded with zeros
	// Rows is the size of the domain in the standard form, and otherwise the constraints.
	Rows    uint32
	Wires   uint32
	A, B, K uint32 // the numbers of points
}

// inZ and bInG1 return the numbers of points that the header leaves to the form.
func (h keyHeader) inZ(form Form) int64 {
	if form == Standard {
		return int64(h.Rows) - 1
	}
	return int64(h.Rows)
}

func (h keyHeader) bInG1(form Form) int64 {
	if form == Standard {
		return int64(h.B)
	}
	return 0
}

func (c *curve[S, G1, G2]) magic(form Form) (magic [24]byte) {
	copy(magic[:], fmt.Sprintf("turnfold pk %d %s", keyVersions[form], c.id))
	return magic
}

func (c *curve[S, G1, G2]) header(form Form, pk provingKey[S, G1, G2]) keyHeader {
	h := keyHeader{
		Magic: c.magic(form), Rows: uint32(len(pk.g1.Z)), Wires: uint32(len(*pk.absentA.wires)),
		A: uint32(len(pk.g1.A)), B: uint32(len(pk.g2.B)), K: uint32(len(pk.g1.K)),
	}
	if form == Standard {
		h.Rows = uint32(pk.domain().n)
	}
	return h
}

// keyBytes returns the size of the file that a header starts.
func (c *curve[S, G1, G2]) keyBytes(h keyHeader, form Form) int64 {
	inG1 := 3 + int64(h.A) + h.bInG1(form) + int64(h.K) + h.inZ(form)
	inG2 := 2 + int64(h.B)
	pointBytes := 2 * (inG1*int64(c.g1.compressedSize) + inG2*int64(c.g2.compressedSize))
	return int64(binary.Size(h)) + int64(h.Wires) + pointBytes
}

// WriteProvingKey streams a key, which [NewProver] must be able to accept.
func WriteProvingKey(w io.Writer, pk *ProvingKey) error {
	return pk.scheme.writeProvingKey(w, pk.form, pk.points)
}

func (c *curve[S, G1, G2]) writeProvingKey(w io.Writer, form Form, gnarkPK groth16.ProvingKey) error {
	pk := c.provingKey(gnarkPK)
	flags := make([]byte, len(*pk.absentA.wires))
	for i := range flags {
		if (*pk.absentA.wires)[i] {
			flags[i] |= flagAbsentA
		}
		if (*pk.absentB.wires)[i] {
			flags[i] |= flagAbsentB
		}
	}
	if err := binary.Write(w, binary.LittleEndian, c.header(form, pk)); err != nil {
		return err
	}
	if _, err := w.Write(flags); err != nil {
		return err
	}
	return writeLimbs(w, pk.sections())
}

// ReadProvingKey streams a key of exactly size bytes, or fails with [ErrEncoding].
// The memory it takes is in proportion to size, whatever the bytes say.
//
// It checks no point, which would take longer than a proof. The caller compares a
// digest instead, and a [Prover] returns no proof that fails to verify.
func ReadProvingKey(curve ecc.ID, r io.Reader, size int64) (*ProvingKey, error) {
	s, err := schemeOf(curve)
	if err != nil {
		return nil, err
	}
	return s.readProvingKey(r, size)
}

func (c *curve[S, G1, G2]) readProvingKey(r io.Reader, size int64) (*ProvingKey, error) {
	header, form, err := c.readHeader(r, size)
	if err != nil {
		return nil, err
	}
	result := groth16.NewProvingKey(c.id)
	pk := c.provingKey(result)
	if err := pk.readFlags(r, header); err != nil {
		return nil, err
	}

	pk.setDomain(int(header.Rows))
	pk.g1.A = hugepage.Make[G1](int(header.A))
	pk.g1.B = hugepage.Make[G1](int(header.bInG1(form)))
	pk.g2.B = hugepage.Make[G2](int(header.B))
	pk.g1.K = hugepage.Make[G1](int(header.K))
	pk.g1.Z = hugepage.Make[G1](int(header.inZ(form)))
	if err := readLimbs(r, pk.sections()); err != nil {
		return nil, err
	}
	return &ProvingKey{form, c, result}, nil
}

// readHeader returns a header only if it describes a key of the given size.
func (c *curve[S, G1, G2]) readHeader(r io.Reader, size int64) (h keyHeader, form Form, err error) {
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
		return h, form, fmt.Errorf("%w: not a %s proving key", ErrEncoding, c.id)
	}
	if want := c.keyBytes(h, form); size != want {
		return h, form, fmt.Errorf("%w: the proving key has %d bytes, expected %d", ErrEncoding, size, want)
	}
	return h, form, nil
}

func (pk provingKey[S, G1, G2]) readFlags(r io.Reader, h keyHeader) error {
	flags := make([]byte, h.Wires)
	if _, err := io.ReadFull(r, flags); err != nil {
		return err
	}
	absentA := make([]bool, h.Wires)
	absentB := make([]bool, h.Wires)
	for i, flag := range flags {
		if flag > flagAbsentA|flagAbsentB {
			return fmt.Errorf("%w: wire %d of the proving key has unknown flags", ErrEncoding, i)
		}
		absentA[i] = flag&flagAbsentA != 0
		absentB[i] = flag&flagAbsentB != 0
	}
	pk.absentA.set(absentA)
	pk.absentB.set(absentB)
	return nil
}

// sections returns the memory of all the key's points, in file order.
func (pk provingKey[S, G1, G2]) sections() [][]uint64 {
	g1 := pk.g1
	g2 := pk.g2
	return [][]uint64{
		limbs(&g1.Alpha, 1), limbs(&g1.Beta, 1), limbs(&g1.Delta, 1), limbs(&g2.Beta, 1), limbs(&g2.Delta, 1),
		allLimbs(g1.A), allLimbs(g1.B), allLimbs(g2.B), allLimbs(g1.K), allLimbs(g1.Z),
	}
}
