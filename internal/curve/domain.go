package curve

import "github.com/turnfold/turnfold/internal/groth16"

// A Domain is the N-th roots of unity. Each constraint has one, and the rest are unused.
type Domain[S any] struct {
	N        int
	NInverse S
	// Omega generates the domain.
	Omega, OmegaInverse S
	// Shift lies outside the domain, so the coset Shift·domain has no point in common with it.
	Shift S
}

// Domain returns the smallest domain that has so many points.
func (c *Curve[S, G1, G2]) Domain(points int) Domain[S] { return c.domains.describe(points) }

// domains makes gnark-crypto's domains for one curve.
type domains[S any] struct {
	describe func(points int) Domain[S]
	// set gives a key a domain without the tables of gnark's FFT.
	set func(pk groth16.ProvingKey, points int)
	// setWithTables gives a key a domain that has them.
	setWithTables func(pk groth16.ProvingKey, d Domain[S])
}

func newDomains[S, D, Option any](
	newDomain func(uint64, ...Option) *D, withoutTables Option, withShift func(S) Option,
) domains[S] {
	return domains[S]{
		describe: func(points int) Domain[S] {
			return readDomain[S](newDomain(uint64(points), withoutTables))
		},
		set: func(pk groth16.ProvingKey, points int) {
			*FieldOf[D](pk, "Domain") = *newDomain(uint64(points), withoutTables)
		},
		setWithTables: func(pk groth16.ProvingKey, d Domain[S]) {
			*FieldOf[D](pk, "Domain") = *newDomain(uint64(d.N), withShift(d.Shift))
		},
	}
}

// readDomain copies the constants of one of gnark-crypto's domains, or of a key that has one.
func readDomain[S any](owner any, path ...string) Domain[S] {
	scalar := func(name string) S { return *FieldOf[S](owner, append(path, name)...) }
	return Domain[S]{
		N:            int(*FieldOf[uint64](owner, append(path, "Cardinality")...)),
		NInverse:     scalar("CardinalityInv"),
		Omega:        scalar("Generator"),
		OmegaInverse: scalar("GeneratorInv"),
		Shift:        scalar("FrMultiplicativeGen"),
	}
}
