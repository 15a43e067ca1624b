package msm

import (
	"bytes"
	"context"
	"encoding/binary"
	"hash/maphash"
	"iter"
	"math/bits"

	"github.com/turnfold/turnfold/internal/msm/hugepage"
)

// A circuit works out the branches that are not taken too, mostly from the same zeros,
// and a fold pads with copies of one proof. So a tenth to a quarter of a witness's long
// values are repeats. As k·P + k·Q = k·(P + Q), a repeat need cost only one addition,
// and not one in every window.

// mergeRepeats zeroes the long scalars that occur more than once. It returns terms that
// make up for them, and how many fewer long scalars there now are.
func (g Group[P, S]) mergeRepeats(ctx context.Context, all terms[P], threads int) (merged []terms[P], saved int, err error) {
	hashes, err := all.hashLong(ctx, threads)
	if err != nil {
		return nil, 0, err
	}
	// Equal scalars have equal hashes, so each thread can take a range of them.
	merged, members := make([]terms[P], threads), make([]int, threads)
	err = shareOut(ctx, threads, threads, func(shares iter.Seq[int]) {
		b := g.idleBuckets.Get().(*buckets[P])
		defer g.idleBuckets.Put(b)
		for share := range shares {
			repeats, classes := all.findRepeats(hashes, share, threads)
			merged[share], members[share] = g.merge(b, all, repeats, classes), len(repeats)
		}
	})
	if err != nil {
		return nil, 0, err
	}
	for share := range merged {
		saved += members[share] - merged[share].len()
	}
	return merged, saved, nil
}

// hashLong returns an odd hash of each integer, or 0 for one that is short.
func (z integers) hashLong(ctx context.Context, threads int) ([]uint32, error) {
	seed, hashes := maphash.MakeSeed(), make([]uint32, z.len())
	return hashes, shareOut(ctx, threads, threads, func(parts iter.Seq[int]) {
		for part := range parts {
			for s := nthPart(part, threads, len(hashes)); s.start < s.end; s.start++ {
				if x := z.at(s.start); binary.LittleEndian.Uint64(x[8:])+1 > 1 {
					hashes[s.start] = uint32(maphash.Bytes(seed, x)) | 1
				}
			}
		}
	})
}

// A repeat is an integer, by its index, in the class of those that equal it.
type repeat struct{ index, class int32 }

// findRepeats returns the repeats in one share of the hashes, and the number of classes.
func (z integers) findRepeats(hashes []uint32, share, shares int) (repeats []repeat, classes int) {
	isOurs := func(hash uint32) bool { return hash != 0 && int(uint64(hash)*uint64(shares)>>32) == share }
	count := uint(0)
	for _, hash := range hashes {
		if isOurs(hash) {
			count++
		}
	}
	// A Go map would cost most of what is saved. Here index and class count from 1.
	firsts := hugepage.Make[repeat](1<<bits.Len(count+count/2))
	mask := uint32(len(firsts) - 1)
	for i, hash := range hashes {
		if !isOurs(hash) {
			continue
		}
		slot := hash >> 1 & mask
		for j := firsts[slot].index; j != 0 && (hashes[j-1] != hash || !bytes.Equal(z.at(int(j-1)), z.at(i))); j = firsts[slot].index {
			slot = (slot + 1) & mask
		}
		first := &firsts[slot]
		if first.index == 0 {
			first.index = int32(i + 1)
			continue
		}
		if first.class == 0 {
			repeats = append(repeats, repeat{first.index - 1, int32(classes)})
			classes++
			first.class = int32(classes)
		}
		repeats = append(repeats, repeat{int32(i), first.class - 1})
	}
	return repeats, classes
}

// merge moves repeats out of all, into one term for each class.
func (g Group[P, S]) merge(b *buckets[P], all terms[P], repeats []repeat, classes int) terms[P] {
	merged := terms[P]{integers: g.scalars.newIntegers(classes, nil)}
	for _, r := range repeats {
		copy(merged.at(int(r.class)), all.at(int(r.index)))
		clear(all.at(int(r.index)))
	}
	b.reset(classes * len(all.points))
	for k, row := range all.points {
		for _, r := range repeats {
			b.add(k*classes+int(r.class), operand[P]{point: &row[r.index]})
		}
	}
	b.settle()
	for k := range all.points {
		sums := make([]P, classes)
		for class := range sums {
			sums[class] = *b.held[k*classes+class].point
		}
		merged.points = append(merged.points, sums)
	}
	return merged
}
