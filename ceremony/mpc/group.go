package mpc

import (
	"bytes"
	"errors"
	"io"
	"slices"

	"github.com/turnfold/turnfold/internal/backend"
	"github.com/turnfold/turnfold/internal/bulk"
	"github.com/turnfold/turnfold/internal/msm"
)

// A group is G1 or G2, with affine points P whose zero value is the identity.
type group[P, S comparable] struct {
	*bulk.Group[P]
	backend   backend.Group[P, S]
	fr        field[S]
	generator P

	// A point is written uncompressed: a square root would cost more than checking it.
	encodedSize int
	encode      func(p *P) []byte
	// decode reports whether data is the one encoding of a point on the curve.
	decode func(p *P, data []byte) bool
}

// A decoder is gnark-crypto's, with its subgroup checks off.
type decoder interface{ Decode(point any) error }

func newGroup[P, S comparable, Q interface {
	*P
	Marshal() []byte
	IsOnCurve() bool
}](many *bulk.Group[P], on backend.Group[P, S], fr field[S], generator P, newDecoder func(io.Reader) decoder) group[P, S] {
	return group[P, S]{
		Group: many, backend: on, fr: fr, generator: generator,
		encodedSize: len(Q(&generator).Marshal()),
		encode:      func(p *P) []byte { return Q(p).Marshal() },
		decode: func(p *P, data []byte) bool {
			return newDecoder(bytes.NewReader(data)).Decode(p) == nil && Q(p).IsOnCurve() && bytes.Equal(Q(p).Marshal(), data)
		},
	}
}

// scaleByPowers multiplies the i-th point by first·ratioⁱ.
func (g group[P, S]) scaleByPowers(job bulk.Job, points []P, first, ratio S) error {
	scalars := g.fr.powers(first, ratio, len(points))
	defer clear(scalars)
	return g.Scale(job, points, func(i int) *bulk.Factor { return g.fr.factor(&scalars[i]) })
}

func (g group[P, S]) scaleBy(job bulk.Job, points []P, k S) error {
	factor := g.fr.factor(&k)
	return g.Scale(job, points, func(int) *bulk.Factor { return factor })
}

// combine returns the sum of each point times its scalar.
func (g group[P, S]) combine(job bulk.Job, points []P, scalars []S) (P, error) {
	return g.backend.Prepare([][]P{points}).MultiExp(job, scalars, msm.Options{})
}

// checkCost is about the work of reading n points, or of one sum over them.
func (g group[P, S]) checkCost(n int) int64 { return g.TypicalCost(n) / 10 }

// A list is the points of one group in one part of a file. Their number is the
// circuits' doing, and is never read.
type list interface {
	size() int64
	write(w io.Writer) error
	// read takes only points of the prime-order subgroup.
	read(job bulk.Job, r io.Reader) error
	readCost() int64
}

type points[P, S comparable] struct {
	group[P, S]
	runs [][]P
}

func (l points[P, S]) count() (n int) {
	for _, run := range l.runs {
		n += len(run)
	}
	return n
}

func (l points[P, S]) size() int64     { return int64(l.count()) * int64(l.encodedSize) }
func (l points[P, S]) readCost() int64 { return l.checkCost(l.count()) }

func (l points[P, S]) write(w io.Writer) error {
	for _, run := range l.runs {
		for i := range run {
			if _, err := w.Write(l.encode(&run[i])); err != nil {
				return err
			}
		}
	}
	return nil
}

func (l points[P, S]) read(job bulk.Job, r io.Reader) error {
	data := make([]byte, l.encodedSize)
	for _, run := range l.runs {
		for i := range run {
			if _, err := io.ReadFull(r, data); err != nil {
				return err
			}
			if !l.decode(&run[i], data) {
				return invalid("a point is not on its curve")
			}
		}
	}
	err := l.CheckSubgroup(job, slices.Concat(l.runs...))
	if errors.Is(err, bulk.ErrSubgroup) {
		return invalid("%w", err)
	}
	return err
}
