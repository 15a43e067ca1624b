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

// mergedTerms have one point and one scalar for each set of equal scalars.
type mergedTerms[P, S any] struct {
	points  Multiples[P]
	scalars []S
}

// mergeRepeats marks the scalars that occur more than once, and returns terms that take their place.
func (g Group[P, S]) mergeRepeats(
	ctx context.Context, points Multiples[P], scalars []S, threads int,
) (merged []mergedTerms[P, S], isMerged []bool, err error) {
	// Equal scalars have equal hashes, so each thread can take a share of the hashes.
	shares := countParts(len(scalars), threads)
	seed := maphash.MakeSeed()
	candidates := make([][][]candidate, shares) // by part of the scalars, and then by share of the hashes
	err = shareOut(ctx, threads, shares, func(parts iter.Seq[int]) {
		for part := range parts {
			candidates[part] = g.scalars.shareCandidates(seed, scalars, nthPart(part, shares, len(scalars)), shares)
		}
	})
	if err != nil {
		return nil, nil, err
	}
	merged = make([]mergedTerms[P, S], shares)
	isMerged = make([]bool, len(scalars))
	err = shareOut(ctx, threads, shares, func(tasks iter.Seq[int]) {
		b := g.idleBuckets.Get().(*buckets[P])
		defer g.idleBuckets.Put(b)
		for share := range tasks {
			ours := candidates[0][share]
			for _, part := range candidates[1:] {
				ours = append(ours, part[share]...)
			}
			repeats, sets := findRepeats(scalars, ours)
			merged[share] = merge(b, points, scalars, repeats, sets)
			for _, r := range repeats {
				isMerged[r.index] = true
			}
		}
	})
	if err != nil {
		return nil, nil, err
	}
	return merged, isMerged, nil
}

// A candidate is a scalar, by its index, that would be worth merging.
type candidate struct {
	hash  uint32
	index int32
}

// halfHashBits splits a hash: its high half picks a share, and its low half a place in a table.
const halfHashBits = 32

// shareCandidates sorts a part of the scalars into shares, by their hashes. It skips 0 and ±1,
// which cost at most one addition as they are.
func (f *scalarField[S]) shareCandidates(seed maphash.Seed, scalars []S, part interval, shares int) [][]candidate {
	byShare := make([][]candidate, shares)
	for share := range byShare {
		byShare[share] = make([]candidate, 0, (part.end-part.start)/shares)
	}
	var zero S
	for i := part.start; i < part.end; i++ {
		s := &scalars[i]
		if *s == zero || *s == f.one || *s == f.minusOne {
			continue
		}
		hash := maphash.Comparable(seed, *s)
		// This scales the high half to the number of shares, without a division.
		share := ((hash >> halfHashBits) * uint64(shares)) >> halfHashBits
		byShare[share] = append(byShare[share], candidate{hash: uint32(hash), index: int32(i)})
	}
	return byShare
}

// A repeat is a scalar, by its index, in the set of those that equal it.
type repeat struct{ index, set int32 }

// entriesPerCandidate keeps the hash table under half full, so that searches are short.
const entriesPerCandidate = 2

// findRepeats returns the repeats among some candidates, and the number of sets that they form.
func findRepeats[S comparable](scalars []S, candidates []candidate) (repeats []repeat, sets int) {
	// A Go map would cost most of what is saved, so this is a hash table with linear probing.
	// For each value, firsts has the place in candidates where it first occurs, and setOf has
	// the set of that place. Both count from 1, so that 0 means none.
	firsts := make([]int32, 1<<bits.Len(uint(entriesPerCandidate*len(candidates))))
	setOf := make([]int32, len(candidates)+1)
	mask := uint32(len(firsts) - 1)
	for place, c := range candidates {
		entry := c.hash & mask
		for ; firsts[entry] != 0; entry = (entry + 1) & mask {
			other := candidates[firsts[entry]-1]
			if other.hash == c.hash && scalars[other.index] == scalars[c.index] {
				break
			}
		}
		first := firsts[entry]
		if first == 0 {
			firsts[entry] = int32(place + 1)
			continue
		}
		// A value's second occurrence starts its set, and makes the first a repeat too.
		if setOf[first] == 0 {
			repeats = append(repeats, repeat{index: candidates[first-1].index, set: int32(sets)})
			sets++
			setOf[first] = int32(sets)
		}
		repeats = append(repeats, repeat{index: c.index, set: setOf[first] - 1})
	}
	return repeats, sets
}

// merge adds up the points of each set, in every row.
func merge[P, S any](b *buckets[P], points Multiples[P], scalars []S, repeats []repeat, sets int) mergedTerms[P, S] {
	merged := mergedTerms[P, S]{scalars: make([]S, sets)}
	for _, r := range repeats {
		merged.scalars[r.set] = scalars[r.index]
	}
	b.reset(sets * len(points))
	for k, row := range points {
		for _, r := range repeats {
			b.add(k*sets+int(r.set), operand[P]{point: &row[r.index]})
		}
	}
	b.settle()
	for k := range points {
		sums := make([]P, sets)
		for set := range sums {
			sums[set] = *b.held[k*sets+set].point
		}
		merged.points = append(merged.points, sums)
	}
	return merged
}
