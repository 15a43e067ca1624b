package bulk

import (
	"crypto/rand"
	"errors"
	"slices"
)

// ErrSubgroup reports a point whose order is not the group's.
var ErrSubgroup = errors.New("a point is outside the prime-order subgroup")

// A long list is dealt at random into buckets, and only their sums are tested.
// Wherever the other points fall, at most one of a bad point's 256 places leaves
// every sum in the subgroup, so it survives all the deals with probability 2⁻¹²⁸.
// One random linear combination would not do: it misses 2-torsion half the time.
const (
	buckets = 256
	deals   = 16
)

// CheckSubgroup fails with [ErrSubgroup] unless r·P = 0 for each of the points,
// which must be on the curve.
//
// It tests that (a + b·φ)·P = 0 for an endomorphism of degree a² − ab + b² = r,
// whose kernel has r points and so is the subgroup and no more. gnark-crypto's test
// on G2 of BW6-761 also passes points plus 3-torsion (GHSA-4g5f-3gmm-9q87).
func (g *Group[P]) CheckSubgroup(job Job, points []P) error {
	job.Advance = func(int64) {} // This is quick beside the work that is metered.
	suspects, err := g.suspects(job, points)
	if err != nil {
		return err
	}
	if err := g.Scale(job, suspects, func(int) *Factor { return g.zero }); err != nil {
		return err
	}
	var infinity P
	if slices.ContainsFunc(suspects, func(p P) bool { return p != infinity }) {
		return ErrSubgroup
	}
	return nil
}

// suspects returns the sums of the buckets, or a copy of the points if that is fewer.
func (g *Group[P]) suspects(job Job, points []P) ([]P, error) {
	if len(points) <= deals*buckets {
		return slices.Clone(points), nil
	}
	sums := make([]P, deals*buckets)
	return sums, g.inBlocks(job, len(sums), buckets, func(w *worker[P], start, end int) {
		hand := make([]P, 0, min(len(points), chunkSize))
		places := make([]byte, chunkSize)
		for chunk := range slices.Chunk(points, chunkSize) {
			_, _ = rand.Read(places) // It never fails.
			w.gather(sums[start:end], append(hand, chunk...), func(i int) uint32 { return uint32(places[i]) })
		}
	})
}
