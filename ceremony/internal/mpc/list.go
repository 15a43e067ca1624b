package mpc

import (
	"errors"
	"io"
	"unsafe"

	"github.com/turnfold/turnfold/internal/bulk"
)

// A list is the points of one group in one part of a file. The circuits decide
// how many there are, so no count is ever read from the file.
type list interface {
	size() int64
	write(w io.Writer) error
	// read accepts only points of the prime-order subgroup.
	read(job bulk.Job, r io.Reader) error
	readCost() int64
}

// points implements [list]. Each run is a slice of the points where gnark keeps them.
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

func (l points[P, S]) size() int64     { return int64(l.count()) * int64(l.EncodedSize) }
func (l points[P, S]) readCost() int64 { return l.checkCost(l.count()) }

func (l points[P, S]) write(w io.Writer) error {
	for _, run := range l.runs {
		for i := range run {
			if _, err := w.Write(l.Encode(&run[i])); err != nil {
				return err
			}
		}
	}
	return nil
}

func (l points[P, S]) read(job bulk.Job, r io.Reader) error {
	data := make([]byte, l.EncodedSize)
	for _, run := range l.runs {
		for i := range run {
			if _, err := io.ReadFull(r, data); err != nil {
				return err
			}
			if !l.Decode(&run[i], data) {
				return invalid("a point is not on its curve")
			}
		}
	}
	err := l.CheckSubgroup(job, l.runs...)
	if errors.Is(err, bulk.ErrSubgroup) {
		return invalid("%w", err)
	}
	return err
}

// lists returns the points of a contribution's proofs, and then the given ones.
func (c *scheme[S, G1, G2]) lists(proofs []knowledgeProof[S, G1, G2], g1 [][]G1, g2 [][]G2) []list {
	inG1 := points[G1, S]{group: c.g1}
	inG2 := points[G2, S]{group: c.g2}
	for _, proof := range proofs {
		inG1.runs = append(inG1.runs, single(proof.g1))
		inG2.runs = append(inG2.runs, single(proof.g2))
	}
	inG1.runs = append(inG1.runs, g1...)
	inG2.runs = append(inG2.runs, g2...)
	return []list{inG1, inG2}
}

// single views one point as a slice.
func single[P any](point *P) []P { return unsafe.Slice(point, 1) }
