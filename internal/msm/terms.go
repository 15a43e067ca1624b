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

// A census says how much work some terms are.
type census struct {
	long, short int
	bits        int64 // the sum of their lengths
}

func (c census) plus(d census) census {
	return census{c.long + d.long, c.short + d.short, c.bits + d.bits}
}

// shortBits holds a short integer. Nearly half of a witness is such, mostly 0 and 1.
const shortBits = 64

// termMemory is what the terms of one part of a list take.
type termMemory struct {
	longIndices, shortIndices []int32
	longPieces, shortPieces   []uint32
}

// A termSet is the terms of one sum. Release it when the sum is done.
type termSet[P any] struct {
	lists  []terms[P]
	census census
	memory []*termMemory
}

// idleTermMemory keeps *termMemory between calls.
var idleTermMemory = sync.Pool{New: func() any { return new(termMemory) }}

func (s *termSet[P]) release() {
	for _, m := range s.memory {
		idleTermMemory.Put(m)
	}
}

// addTerms adds the points whose scalars are not zero, but for any that are marked as
// left out. Long and short scalars go in separate lists, so that the higher windows never
// see the short. It fails only if ctx ends.
func (g Group[P, S]) addTerms(
	ctx context.Context, set *termSet[P], points Multiples[P], scalars []S, leftOut []bool, threads int,
) error {
	const minPartSize = 2048
	parts := min(threads, ceilDiv(len(scalars), minPartSize))
	var mu sync.Mutex
	return shareOut(ctx, threads, parts, func(tasks iter.Seq[int]) {
		for part := range tasks {
			memory := idleTermMemory.Get().(*termMemory)
			long, short, c := g.sortTerms(memory, scalars, leftOut, nthPart(part, parts, len(scalars)))
			long.points = points
			short.points = points
			mu.Lock()
			set.lists = append(set.lists, long, short)
			set.census = set.census.plus(c)
			set.memory = append(set.memory, memory)
			mu.Unlock()
		}
	})
}

func (g Group[P, S]) sortTerms(m *termMemory, scalars []S, leftOut []bool, part span) (long, short terms[P], c census) {
	size := part.end - part.start
	words := make([]uint64, len(g.scalars.modulus))
	long = terms[P]{indices: m.longIndices[:0], integers: newIntegers(size, len(words), &m.longPieces), bits: g.scalars.bits}
	short = terms[P]{indices: m.shortIndices[:0], integers: newIntegers(size, shortBits/64, &m.shortPieces), bits: shortBits}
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
