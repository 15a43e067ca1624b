package curve

import (
	"bytes"
	"io"
	"math/big"
)

// A Group is G1 or G2, with affine points P whose zero value is the identity. It works on
// a few points at a time. Packages backend and bulk work on many.
type Group[P comparable] struct {
	Generator P
	// AdditionTime is the time of an addition, relative to that in the other groups.
	AdditionTime int64

	Sum   func(points ...P) P
	Times func(p P, k *big.Int) P
	Neg   func(z, p *P)
	// Endomorphism returns the map (x, y) → (β·x, y) that multiplies the group by λ, which
	// must be a cube root of unity.
	Endomorphism func(lambda *big.Int) func(z, p *P)

	// Proofs and verifying keys hold compressed points.
	CompressedSize int
	// Decompress reads a point, and checks that it is in the prime-order subgroup.
	Decompress func(p *P, data []byte) error

	// Ceremonies hold uncompressed points, since a square root costs more than a check.
	EncodedSize int
	Encode      func(p *P) []byte
	// Decode reports whether data is the one encoding of a point on the curve. It does not
	// check the subgroup, which is quicker to do for many points at once.
	Decode func(p *P, data []byte) bool
}

// coordinates is the layout of gnark-crypto's affine points.
type coordinates[F comparable] = struct{ X, Y F }

// coordinate is a pointer to an element of the field that a group's coordinates are in.
type coordinate[F any] interface {
	*F
	Mul(x, y *F) *F
	Div(x, y *F) *F
}

// point is a pointer to one of gnark-crypto's affine points.
type point[P any] interface {
	*P
	Add(a, b *P) *P
	Neg(a *P) *P
	ScalarMultiplication(a *P, k *big.Int) *P
	IsOnCurve() bool
	Marshal() []byte
	SetBytes(data []byte) (int, error)
}

// A decodeFunc reads a point of either group, and does not check its subgroup.
type decodeFunc func(point any, data []byte) error

func newDecoder[Decoder interface{ Decode(point any) error }, Option any](
	open func(io.Reader, ...Option) Decoder, noSubgroupChecks Option,
) decodeFunc {
	return func(point any, data []byte) error {
		return open(bytes.NewReader(data), noSubgroupChecks).Decode(point)
	}
}

func newGroup[F comparable, P ~coordinates[F], PF coordinate[F], PP point[P]](
	generator P, decode decodeFunc, additionTime int64,
) Group[P] {
	encodedSize := len(PP(&generator).Marshal())
	return Group[P]{
		Generator:    generator,
		AdditionTime: additionTime,

		Sum: func(points ...P) P {
			var sum P
			for i := range points {
				PP(&sum).Add(&sum, &points[i])
			}
			return sum
		},
		Times: func(p P, k *big.Int) P { return *PP(&p).ScalarMultiplication(&p, k) },
		Neg:   func(z, p *P) { PP(z).Neg(p) },
		Endomorphism: func(lambda *big.Int) func(z, p *P) {
			return newEndomorphism[F, P, PF, PP](generator, lambda)
		},

		CompressedSize: encodedSize / 2,
		Decompress: func(p *P, data []byte) error {
			_, err := PP(p).SetBytes(data)
			return err
		},

		EncodedSize: encodedSize,
		Encode:      func(p *P) []byte { return PP(p).Marshal() },
		Decode: func(p *P, data []byte) bool {
			if err := decode(p, data); err != nil {
				return false
			}
			return PP(p).IsOnCurve() && bytes.Equal(PP(p).Marshal(), data)
		},
	}
}

func newEndomorphism[F comparable, P ~coordinates[F], PF coordinate[F], PP point[P]](
	generator P, lambda *big.Int,
) func(z, p *P) {
	// Two cube roots of unity could be β. The generator shows which goes with λ.
	from := coordinates[F](generator)
	to := coordinates[F](*PP(new(P)).ScalarMultiplication(&generator, lambda))
	beta := PF(new(F)).Div(&to.X, &from.X)
	return func(z, p *P) {
		image := coordinates[F](*p)
		PF(&image.X).Mul(&image.X, beta)
		*z = P(image)
	}
}
