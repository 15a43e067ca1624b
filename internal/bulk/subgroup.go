package bulk

import (
	"crypto/rand"
	"errors"
	"slices"
)

// ErrSubgroup reports a point whose order is not the group's.
var ErrSubgroup = errors.New("a point is outside the prime-order subgroup")

// A long list is spread at random over some buckets, and only their sums are tested.
// Wherever the other points fall, at most one of a bad point's 256 places leaves every
// sum in the subgroup, so it survives all the rounds with probability 2⁻¹²⁸.
// One random linear combination would not do: it misses 2-torsion half the time.
const (
	buckets = 256
	rounds  = 16
)

// CheckSubgroup fails with [ErrSubgroup] unless r·P = 0 for each point of the lists.
// The points must be on the curve.
//
// It tests that (a + b·φ)·P = 0 for an endomorphism of degree a² − ab + b² = r,
// whose kernel has r points and so is the subgroup and no more. gnark-crypto's test
// on G2 of BW6-761 also passes points plus 3-torsion (GHSA-4g5f-3gmm-9q87).
func (g *Group[P]) CheckSubgroup(job Job, lists ...[]P) error {
	job.Advance = func(int64) {} // This is quick beside the work that is metered.
	tested, err := g.pointsToTest(job, lists)
	if err != nil {
		return err
	}
	if err := g.Scale(job, tested, func(int) *Factor { return g.zero }); err != nil {
		return err
	}
	var infinity P
	if slices.ContainsFunc(tested, func(p P) bool { return p != infinity }) {
		return ErrSubgroup
	}
	return nil
}

// pointsToTest returns the sums of the buckets, or a copy of the points if that is fewer.
func (g *Group[P]) pointsToTest(job Job, lists [][]P) ([]P, error) {
	var chunks [][]P
	count := 0
	for _, list := range lists {
		chunks = slices.AppendSeq(chunks, slices.Chunk(list, chunkSize))
		count += len(list)
	}
	if count <= rounds*buckets {
		return slices.Concat(lists...), nil
	}
	sums := make([]P, rounds*buckets)
	// Each block is the buckets of one round.
	err := g.inBlocks(job, len(sums), buckets, func(w *worker[P], start, end int) {
		copied := make([]P, 0, min(count, chunkSize))
		places := make([]byte, chunkSize)
		bucketOf := func(i int) uint32 { return uint32(places[i]) }
		for _, chunk := range chunks {
			_, _ = rand.Read(places[:len(chunk)]) // It never fails.
			copied = append(copied[:0], chunk...)
			w.gather(sums[start:end], copied, bucketOf)
		}
	})
	return sums, err
}
