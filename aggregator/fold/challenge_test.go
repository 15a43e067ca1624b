package fold

import (
	"math/big"
	"slices"
	"sync"
	"testing"

	"github.com/consensys/gnark-crypto/ecc/bls12-377/fp"
	"github.com/consensys/gnark/constraint/solver"

	"github.com/turnfold/turnfold/internal/circuittest"
)

const slotValues = 12

// transcriptOf lists all that a fold's challenges must depend on.
func transcriptOf(c *circuit) []variable {
	values := []variable{c.KeyDigest}
	for _, s := range c.Slots {
		values = slices.Concat(values, s.A.coordinates(), s.B.coordinates(), s.C.coordinates(),
			[]variable{s.From, s.To, s.Starts, s.Pads})
	}
	return values
}

func slotsAt(in []variable) (slots []slot) {
	for v := range slices.Chunk(in, slotValues) {
		slots = append(slots, slot{
			A: g1At(v), B: g2At(v[2:]), C: g1At(v[6:]),
			From: v[8], To: v[9], Starts: v[10], Pads: v[11],
		})
	}
	return slots
}

var challenger = sync.OnceValue(func() gadget {
	return newGadget(1+narrow*slotValues, func(b builder, in []variable) (out []variable) {
		for _, r := range b.challenges(in[0], slotsAt(in[1:])) {
			out = append(out, b.integer(b.challengeScalar(r)))
		}
		return out
	})
})

func (b builder) integer(s scalar) variable {
	return b.Add(s.a, b.Mul(s.b, lambda))
}

func challengesOf(challenger gadget, transcript []variable) (r []*big.Int) {
	for _, x := range must(challenger.run(transcript)) {
		r = append(r, x.BigInt(new(big.Int)))
	}
	return r
}

func TestEveryChallengeDependsOnEverything(t *testing.T) {
	wantChallengesToFollow(t, challenger(), transcriptOf(narrowFold(mixedLeaves())))
}

// wantChallengesToFollow wants every challenge to change with each value of the transcript.
func wantChallengesToFollow(t *testing.T, challenger gadget, transcript []variable) {
	seen := map[fp.Element]bool{}
	draw := func(values []variable) {
		for i, r := range must(challenger.run(values)) {
			if seen[r] {
				t.Fatalf("challenge %d repeats after %d others", i, len(seen))
			}
			seen[r] = true
		}
	}
	draw(transcript)
	for i := range transcript {
		altered := slices.Clone(transcript)
		altered[i] = 12345
		draw(altered)
	}
}

// Forty slots need more hashes than one permutation yields.
func TestNoBitIsUsedTwice(t *testing.T) {
	circuittest.SkipIfShort(t)
	const slots = 40
	digits := newGadget(1, func(b builder, in []variable) (out []variable) {
		for _, r := range b.challenges(in[0], slotsAt(slices.Repeat(in, slots*slotValues))) {
			for _, d := range r {
				out = append(out, b.Div(b.Add(d.sign, 1), 2), d.rotates)
			}
		}
		return out
	})

	// Over 64 runs, two bits that are drawn apart agree every time once in 2⁶⁴.
	histories := make([]uint64, slots*challengeBits)
	for run := range 64 {
		for i, bit := range must(digits.run([]variable{run})) {
			histories[i] = histories[i]<<1 | bit.Uint64()
		}
	}
	slices.Sort(histories)
	if got := len(slices.Compact(histories)); got != 128*slots {
		t.Errorf("got %d independent bits, want %d", got, 128*slots)
	}
}

func TestHashesSplitIntoBitsOneWay(t *testing.T) {
	aliased := false
	plusModulus := circuittest.BitsPlusModulus(&aliased)
	// About one hash in five leaves room for p below 2³⁷⁷.
	for n := 0; !aliased; n++ {
		transcript := slices.Repeat([]variable{n}, 1+narrow*slotValues)
		err := challenger().check(transcript, plusModulus, solver.WithNbTasks(1))
		if aliased {
			wantRefused(t, err)
		}
	}
}

func TestMultiplicationByExtremeChallenges(t *testing.T) {
	multiply := newGadget(2+challengeBits, func(b builder, in []variable) []variable {
		var r challenge
		for j := range r {
			r[j] = digit{in[2+2*j], in[3+2*j]}
		}
		p := g1At(in)
		return slices.Concat(b.mulByChallenge(r, p).coordinates(), b.sum(b.challengeMultiple(r, p)).coordinates(),
			[]variable{b.integer(b.challengeScalar(r))})
	})
	digits := [][]variable{{1, 0}, {-1, 0}, {1, 1}, {-1, 1}}
	for _, even := range digits {
		for _, odd := range digits {
			in := slices.Concat(g1Of(g1Times(big.NewInt(1))).coordinates(),
				slices.Repeat(slices.Concat(even, odd), challengeDigits/2))
			out := must(multiply.run(in))
			if want := g1Times(out[4].BigInt(new(big.Int))); readG1(out) != want || readG1(out[2:]) != want {
				t.Errorf("digits %v and %v: wrong product", even, odd)
			}
		}
	}
}
