package msm

import (
	"context"
	"hash/maphash"
	"iter"
	"math/bits"
)

// A circuit works out the branches that are not taken too, mostly from the same zeros,
// and a fold pads with copies of one proof. So a tenth to a quarter of a witness's long
// values are repeats. As k·P + k·Q = k·(P + Q), a repeat need cost only one addition,
// and not one in every window.

// A merger has one point and one scalar for each class of equal scalars.
type merger[P, S any] struct {
	points  Multiples[P]
	scalars []S
}

// mergeRepeats returns terms that make up for the scalars that occur more than once, and
// marks those scalars.
func (g Group[P, S]) mergeRepeats(
	ctx context.Context, points Multiples[P], scalars []S, threads int,
) (merged []merger[P, S], isMerged []bool, err error) {
	// Equal scalars have equal hashes, so each thread can take a share of the hashes.
	const minShareSize = 2048
	shares := min(threads, ceilDiv(len(scalars), minShareSize))
	seed := maphash.MakeSeed()
	candidates := make([][][]candidate, shares)
	err = shareOut(ctx, threads, shares, func(parts iter.Seq[int]) {
		for part := range parts {
			candidates[part] = g.scalars.dealCandidates(seed, scalars, nthPart(part, shares, len(scalars)), shares)
		}
	})
	if err != nil {
		return nil, nil, err
	}
	merged = make([]merger[P, S], shares)
	isMerged = make([]bool, len(scalars))
	return merged, isMerged, shareOut(ctx, threads, shares, func(tasks iter.Seq[int]) {
		b := g.idleBuckets.Get().(*buckets[P])
		defer g.idleBuckets.Put(b)
		for share := range tasks {
			ours := candidates[0][share]
			for _, part := range candidates[1:] {
				ours = append(ours, part[share]...)
			}
			repeats, classes := findRepeats(scalars, ours)
			merged[share] = merge(b, points, scalars, repeats, classes)
			for _, r := range repeats {
				isMerged[r.index] = true
			}
		}
	})
}

// A candidate is a scalar, by its index, that would be worth merging.
type candidate struct {
	hash  uint32
	index int32
}

// dealCandidates deals out a part of the scalars by their hashes. It passes over 0 and ±1,
// which cost at most one addition as they are.
func (f *scalarField[S]) dealCandidates(seed maphash.Seed, scalars []S, part span, shares int) [][]candidate {
	dealt := make([][]candidate, shares)
	for share := range dealt {
		dealt[share] = make([]candidate, 0, (part.end-part.start)/shares)
	}
	var zero S
	for i := part.start; i < part.end; i++ {
		if s := &scalars[i]; *s != zero && *s != f.one && *s != f.minusOne {
			hash := maphash.Comparable(seed, *s)
			share := hash >> 32 * uint64(shares) >> 32
			dealt[share] = append(dealt[share], candidate{uint32(hash), int32(i)})
		}
	}
	return dealt
}

// A repeat is a scalar, by its index, in the class of those that equal it.
type repeat struct{ index, class int32 }

// findRepeats returns the repeats among some candidates, and the number of classes.
func findRepeats[S comparable](scalars []S, candidates []candidate) (repeats []repeat, classes int) {
	// A Go map would cost most of what is saved. This table holds places in candidates,
	// and classOf the class at each place. Both count from 1.
	firsts := make([]int32, 1<<bits.Len(uint(2*len(candidates))))
	classOf := make([]int32, len(candidates)+1)
	mask := uint32(len(firsts) - 1)
	for place, c := range candidates {
		slot := c.hash & mask
		for ; firsts[slot] != 0; slot = (slot + 1) & mask {
			if other := candidates[firsts[slot]-1]; other.hash == c.hash && scalars[other.index] == scalars[c.index] {
				break
			}
		}
		first := firsts[slot]
		if first == 0 {
			firsts[slot] = int32(place + 1)
			continue
		}
		if classOf[first] == 0 {
			repeats = append(repeats, repeat{candidates[first-1].index, int32(classes)})
			classes++
			classOf[first] = int32(classes)
		}
		repeats = append(repeats, repeat{c.index, classOf[first] - 1})
	}
	return repeats, classes
}

// merge adds up the points of each class, in every row.
func merge[P, S any](b *buckets[P], points Multiples[P], scalars []S, repeats []repeat, classes int) merger[P, S] {
	merged := merger[P, S]{scalars: make([]S, classes)}
	for _, r := range repeats {
		merged.scalars[r.class] = scalars[r.index]
	}
	b.reset(classes * len(points))
	for k, row := range points {
		for _, r := range repeats {
			b.add(k*classes+int(r.class), operand[P]{point: &row[r.index]})
		}
	}
	b.settle()
	for k := range points {
		sums := make([]P, classes)
		for class := range sums {
			sums[class] = *b.held[k*classes+class].point
		}
		merged.points = append(merged.points, sums)
	}
	return merged
}
