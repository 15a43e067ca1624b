package curve

import (
	"reflect"
	"slices"

	"github.com/turnfold/turnfold/internal/groth16"
)

// A ProvingKey views one of gnark's proving keys.
type ProvingKey[S, G1, G2 any] struct {
	Gnark groth16.ProvingKey
	G1    *ProvingG1[G1]
	G2    *ProvingG2[G2]
	// A wire that is on no left side has no point in A, and one on no right side has none in B.
	AbsentA, AbsentB Absence

	domains domains[S]
}

// ProvingG1 is the layout of a proving key's points in G1.
type ProvingG1[G1 any] = struct {
	Alpha, Beta, Delta G1
	A, B, Z, K         []G1
}

// ProvingG2 is the layout of a proving key's points in G2.
type ProvingG2[G2 any] = struct {
	Beta, Delta G2
	B           []G2
}

// ProvingKey returns a view of pk.
func (c *Curve[S, G1, G2]) ProvingKey(pk groth16.ProvingKey) ProvingKey[S, G1, G2] {
	return ProvingKey[S, G1, G2]{
		Gnark:   pk,
		G1:      FieldOf[ProvingG1[G1]](pk, "G1"),
		G2:      FieldOf[ProvingG2[G2]](pk, "G2"),
		AbsentA: Absence{wires: FieldOf[[]bool](pk, "InfinityA"), count: FieldOf[uint64](pk, "NbInfinityA")},
		AbsentB: Absence{wires: FieldOf[[]bool](pk, "InfinityB"), count: FieldOf[uint64](pk, "NbInfinityB")},
		domains: c.domains,
	}
}

// NewProvingKey returns a view of a new key with no points, whose domain has room for so
// many constraints. It lacks the tables of gnark's FFT, which our prover does not use.
func (c *Curve[S, G1, G2]) NewProvingKey(constraints int) ProvingKey[S, G1, G2] {
	pk := groth16.NewProvingKey(c.ID)
	c.domains.set(pk, constraints)
	return c.ProvingKey(pk)
}

// CopyProvingKey returns a view of a copy of pk, which shares its lists of points.
func (c *Curve[S, G1, G2]) CopyProvingKey(pk groth16.ProvingKey) ProvingKey[S, G1, G2] {
	copied := groth16.NewProvingKey(c.ID)
	reflect.ValueOf(copied).Elem().Set(reflect.ValueOf(pk).Elem())
	return c.ProvingKey(copied)
}

// Domain returns the key's domain.
func (pk ProvingKey[S, G1, G2]) Domain() Domain[S] { return readDomain[S](pk.Gnark, "Domain") }

// AddFFTTables gives the key the tables that gnark's own prover needs to run at full speed.
func (pk ProvingKey[S, G1, G2]) AddFFTTables() { pk.domains.setWithTables(pk.Gnark, pk.Domain()) }

// An Absence marks the wires that one of a proving key's lists has no point for.
type Absence struct {
	wires *[]bool
	count *uint64
}

// Wires returns a mark for each wire, which is set if the wire is absent.
func (a Absence) Wires() []bool { return *a.wires }

// Set replaces the marks.
func (a Absence) Set(wires []bool) {
	*a.wires = wires
	*a.count = uint64(len(wires) - CountPresent(wires))
}

// MarkZeros marks as absent each scalar that is zero, or each point that is the identity.
func MarkZeros[T comparable](values []T) (absent []bool) {
	var zero T
	absent = make([]bool, len(values))
	for i := range values {
		absent[i] = values[i] == zero
	}
	return absent
}

// CountPresent counts the wires that are not marked absent.
func CountPresent(absent []bool) int {
	present := 0
	for _, isAbsent := range absent {
		if !isAbsent {
			present++
		}
	}
	return present
}

// AppendPresent appends the values that are not marked absent. It allocates at most once,
// and so leaves no partial copy of a list of secrets.
func AppendPresent[T any](kept, values []T, absent []bool) []T {
	kept = slices.Grow(kept, CountPresent(absent))
	for i, isAbsent := range absent {
		if !isAbsent {
			kept = append(kept, values[i])
		}
	}
	return kept
}

// A VerifyingKey views one of gnark's verifying keys.
type VerifyingKey[G1, G2 any] struct {
	Gnark groth16.VerifyingKey
	G1    *VerifyingG1[G1]
	// These are the key's points in G2.
	Beta, Gamma, Delta *G2
}

// VerifyingG1 is the layout of a verifying key's points in G1.
type VerifyingG1[G1 any] = struct {
	Alpha, Beta, Delta G1
	K                  []G1
}

// VerifyingKey returns a view of vk.
func (c *Curve[S, G1, G2]) VerifyingKey(vk groth16.VerifyingKey) VerifyingKey[G1, G2] {
	return VerifyingKey[G1, G2]{
		Gnark: vk,
		G1:    FieldOf[VerifyingG1[G1]](vk, "G1"),
		Beta:  FieldOf[G2](vk, "G2", "Beta"),
		Gamma: FieldOf[G2](vk, "G2", "Gamma"),
		Delta: FieldOf[G2](vk, "G2", "Delta"),
	}
}

// Precompute readies the key for gnark's verifier. Call it once all its points are set.
func (vk VerifyingKey[G1, G2]) Precompute() error {
	return vk.Gnark.(interface{ Precompute() error }).Precompute()
}

// VerifyingKeyFor returns the verifying key that goes with a proving key. It takes the
// points that only the verifier has: γ, and one for each public wire.
func (c *Curve[S, G1, G2]) VerifyingKeyFor(
	pk ProvingKey[S, G1, G2], gamma G2, public []G1,
) (groth16.VerifyingKey, error) {
	vk := c.VerifyingKey(groth16.NewVerifyingKey(c.ID))
	*vk.G1 = VerifyingG1[G1]{Alpha: pk.G1.Alpha, Beta: pk.G1.Beta, Delta: pk.G1.Delta, K: public}
	*vk.Beta = pk.G2.Beta
	*vk.Gamma = gamma
	*vk.Delta = pk.G2.Delta
	if err := vk.Precompute(); err != nil {
		return nil, err
	}
	return vk.Gnark, nil
}

// A Proof views one of gnark's proofs.
type Proof[G1, G2 any] struct {
	A *G1
	B *G2
	C *G1
}

// Proof returns a view of a proof.
func (c *Curve[S, G1, G2]) Proof(proof groth16.Proof) Proof[G1, G2] {
	return Proof[G1, G2]{
		A: FieldOf[G1](proof, "Ar"),
		B: FieldOf[G2](proof, "Bs"),
		C: FieldOf[G1](proof, "Krs"),
	}
}
