package arith_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/turnfold/turnfold/internal/arith"
)

func TestUnpackUndoesPack(t *testing.T) {
	type record struct {
		Wide   [5]arith.Int `bits:"60"`
		Whole  arith.Value
		Signed arith.Int `bits:"9,signed"`
		Flag   arith.Bool
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		want := record{Whole: arith.Const(-1).Value(), Signed: arith.Const(random.IntN(512) - 256)}
		want.Flag = arith.Truth(random.IntN(2) == 1)
		for i := range want.Wide {
			want.Wide[i] = arith.Const(random.IntN(1 << 60))
		}
		var packed, repacked []arith.Value
		arith.Run(func(s arith.Scope) { packed = arith.Pack(s, "", want) })

		var got record
		err := arith.Unpack(&got, packed)
		arith.Run(func(s arith.Scope) { repacked = arith.Pack(s, "", got) })
		if err != nil || !slices.Equal(repacked, packed) || got.Signed.Known() != want.Signed.Known() {
			t.Fatalf("got %v (%v), want %v", got, err, want)
		}

		spare := slices.Clone(packed)
		spare[1] = spare[1].Add(arith.Shift(arith.Const(1).Value(), 240))
		for _, bad := range [][]arith.Value{nil, packed[:2], append(packed, arith.Value{}), spare} {
			if arith.Unpack(&got, bad) == nil {
				t.Fatalf("%v is taken for a record", bad)
			}
		}
	}
}
