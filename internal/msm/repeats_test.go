package msm

import (
	"hash/maphash"
	"slices"
	"testing"

	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"
)

func TestRepeatsAreEqualAndWorthMerging(t *testing.T) {
	var scalars []fr.Element
	for _, k := range []int64{3, 1, -5, 3, 1, -1, 4, -5, -1, 3, 5, 0, 0} {
		scalars = append(scalars, *new(fr.Element).SetInt64(k))
	}
	candidates := scalars377.shareCandidates(maphash.MakeSeed(), scalars, interval{0, len(scalars)}, 1)[0]
	colliding := slices.Clone(candidates)
	for i := range colliding {
		colliding[i].hash = 1
	}
	want := []repeat{{0, 0}, {3, 0}, {2, 1}, {7, 1}, {9, 0}}
	for _, candidates := range [][]candidate{candidates, colliding} {
		if got, sets := findRepeats(scalars, candidates); sets != 2 || !slices.Equal(got, want) {
			t.Errorf("with candidates %v: got %v in %d sets", candidates, got, sets)
		}
	}
}
