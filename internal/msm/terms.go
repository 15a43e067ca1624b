package msm

import (
	"context"
	"iter"
	"sync"
)

// terms are some of a list's points, each with its integer.
type terms[P any] struct {
	points Multiples[P]
	// indices says which points, in the order of the integers.
	indices []int32
	integers
	// bits is enough to hold any of the integers, with its sign.
	bits int
}

// A workload says how much work some terms are.
type workload struct {
	long, short int   // how many there are of each
	bits        int64 // the sum of their lengths
}

func (c workload) plus(d workload) workload {
	return workload{long: c.long + d.long, short: c.short + d.short, bits: c.bits + d.bits}
}

// An integer is short if it fits shortBits. Nearly half of a witness is, and those are mostly 0 and 1.
const shortBits = 64

// termMemory is what the terms of one part of a list take.
type termMemory struct {
	longIndices, shortIndices []int32
	longPieces, shortPieces   []uint32
}

// A termSet is the terms of one sum. Release it when the sum is done.
type termSet[P any] struct {
	lists    []terms[P]
	workload workload
	memory   []*termMemory
}

// idleTermMemory keeps *termMemory between calls.
var idleTermMemory = sync.Pool{New: func() any { return new(termMemory) }}

func (s *termSet[P]) release() {
	for _, m := range s.memory {
		idleTermMemory.Put(m)
	}
}

// addTerms adds the points whose scalars are not zero, except any that are marked as
// left out. Long and short scalars go in separate lists, so that the higher windows never
// see the short ones. It fails only if ctx ends.
func (g Group[P, S]) addTerms(
	ctx context.Context, set *termSet[P], points Multiples[P], scalars []S, leftOut []bool, threads int,
) error {
	parts := countParts(len(scalars), threads)
	var mu sync.Mutex
	return shareOut(ctx, threads, parts, func(tasks iter.Seq[int]) {
		for part := range tasks {
			memory := idleTermMemory.Get().(*termMemory)
			long, short, c := g.sortTerms(memory, scalars, leftOut, nthPart(part, parts, len(scalars)))
			long.points = points
			short.points = points
			mu.Lock()
			set.lists = append(set.lists, long, short)
			set.workload = set.workload.plus(c)
			set.memory = append(set.memory, memory)
			mu.Unlock()
		}
	})
}

// sortTerms separates the long and the short terms in one part of the scalars.
func (g Group[P, S]) sortTerms(
	m *termMemory, scalars []S, leftOut []bool, part interval,
) (long, short terms[P], c workload) {
	size := part.end - part.start
	words := make([]uint64, len(g.scalars.modulus))
	long = terms[P]{indices: m.longIndices[:0], bits: g.scalars.bits}
	long.integers = newIntegers(size, len(words), &m.longPieces)
	short = terms[P]{indices: m.shortIndices[:0], bits: shortBits}
	short.integers = newIntegers(size, shortBits/wordBits, &m.shortPieces)
	var zero S
	for i := part.start; i < part.end; i++ {
		if scalars[i] == zero || leftOut != nil && leftOut[i] {
			continue
		}
		length := g.scalars.center(words, &scalars[i])
		list := &long
		if length < shortBits {
			list = &short
		}
		list.set(len(list.indices), words)
		list.indices = append(list.indices, int32(i))
		c.bits += int64(length)
	}
	m.longIndices = long.indices
	m.shortIndices = short.indices
	c.long = len(long.indices)
	c.short = len(short.indices)
	return long, short, c
}
