package fold

import (
	"math/big"
	"slices"
	"sync"

	bw6761 "github.com/consensys/gnark-crypto/ecc/bw6-761"
	groth16bw6761 "github.com/consensys/gnark/backend/groth16/bw6-761"
	"github.com/consensys/gnark/constraint"
	"github.com/consensys/gnark/frontend"

	"github.com/turnfold/turnfold/aggregator/lift"
)

// standIn takes the place of the lift. It has the same public inputs, and can be proved for any values of them.
// So a test decides what the lifted proofs say, and none of them need exist.
type standIn struct {
	Inputs  [liftInputs]variable `gnark:",public"`
	Squares [liftInputs]variable
}

func (s *standIn) Define(api frontend.API) error {
	for i, input := range s.Inputs {
		api.AssertIsEqual(api.Mul(input, input), s.Squares[i])
	}
	return nil
}

var (
	ourLift   = sync.OnceValue(func() prover { return newProver(new(standIn)) })
	theirLift = sync.OnceValue(func() prover { return newProver(new(standIn)) })
)

func (p prover) lift(inputs []*big.Int) *proof {
	var s standIn
	for i, input := range inputs {
		s.Inputs[i] = input
		s.Squares[i] = new(big.Int).Mul(input, input)
	}
	return p.prove(&s)
}

// keyOnBW6761 returns a key for a fold or a join. Each number gives another.
func keyOnBW6761(number int64) *lift.Key {
	var vk groth16bw6761.VerifyingKey
	_, _, p, q := bw6761.Generators()
	multiple := func(n int64) bw6761.G1Affine { return *new(bw6761.G1Affine).ScalarMultiplication(&p, big.NewInt(n)) }
	vk.G1.Alpha = multiple(number)
	vk.G1.K = []bw6761.G1Affine{p, multiple(1000), multiple(1001)}
	vk.G2.Beta = q
	vk.G2.Gamma = q
	vk.G2.Delta = q
	return must(lift.NewKey(&vk))
}

// The verifier trusts the first three of these keys.
var (
	joinKey        = sync.OnceValue(func() *lift.Key { return keyOnBW6761(1) })
	foldKey        = sync.OnceValue(func() *lift.Key { return keyOnBW6761(2) })
	secondFoldKey  = sync.OnceValue(func() *lift.Key { return keyOnBW6761(3) })
	foreignFoldKey = sync.OnceValue(func() *lift.Key { return keyOnBW6761(4) })
	foreignJoinKey = sync.OnceValue(func() *lift.Key { return keyOnBW6761(5) })
)

// These are the digests of leaves' keys, which a join never opens.
var (
	leafKey      = big.NewInt(1001)
	otherLeafKey = big.NewInt(1002)
)

// A keySet is the keys of a join, with the means to lift under them.
type keySet struct {
	JoinKeys
	lifter prover
}

func ourKeys() keySet {
	return keySet{JoinKeys{ourLift().key, joinKey(), []*lift.Key{foldKey(), secondFoldKey()}}, ourLift()}
}

func (k keySet) withLift(lifter prover) keySet {
	k.Lift = lifter.key
	k.lifter = lifter
	return k
}

func (k keySet) withJoin(key *lift.Key) keySet {
	k.Join = key
	return k
}

func (k keySet) withFolds(keys ...*lift.Key) keySet {
	k.Folds = keys
	return k
}

// liftProof returns the lift of a proof on BW6-761 with this key and these public inputs.
func (k keySet) liftProof(key *lift.Key, inputs ...*big.Int) Lifted {
	public := lift.PublicInputs(key, inputs)
	return Lifted{Proof: k.lifter.lift(public), Inputs: public}
}

// liftFold returns the lift of a fold. It is opened as one span from the first state to the last, which is true
// only if it has just one.
func (k keySet) liftFold(key *lift.Key, leaves *big.Int, spans ...Span) Lifted {
	lifted := k.liftProof(key, leaves, spansDigestOf(spans))
	lifted.LeafKey = leaves
	lifted.Span = Span{spans[0].From, spans[len(spans)-1].To}
	return lifted
}

// liftJoin returns the lift of a join whose public inputs name the given keys. The lift and the join themselves are
// made with k.
func (k keySet) liftJoin(named keySet, content Content) Lifted {
	lifted := k.liftProof(k.Join, must(JoinInputs(named.JoinKeys, content))...)
	lifted.Folds = named.Folds
	return lifted
}

// ourFold returns the lift of a fold of one span, with all our keys.
func ourFold(from, to int64) Lifted { return ourKeys().liftFold(foldKey(), leafKey, span(from, to)) }

// ourJoin returns the lift of a join that has fused into one span, with all our keys.
func ourJoin(from, to int64) Lifted {
	lifted := ourKeys().liftJoin(ourKeys(), run(span(from, to)))
	lifted.LeafKey = leafKey
	lifted.Span = span(from, to)
	return lifted
}

func fusing(lifted Lifted) Lifted {
	lifted.Fuses = true
	return lifted
}

func run(spans ...Span) Content { return RunContent(leafKey, spans) }

func parts(contents ...Content) Content { return PartsContent(contents) }

var narrowJoinSystem = sync.OnceValue(func() constraint.ConstraintSystem { return compile(blankJoin(narrow, nil)) })

// join returns the witness of a narrow join that claims the content, whether or not that is true.
func (k keySet) join(content Content, lifts ...Lifted) *joinCircuit {
	return must(assignJoin(narrow, k.JoinKeys, content, lifts))
}

func solveJoin(c *joinCircuit) error { return solve(narrowJoinSystem(), c) }

// mixedLifts fill a narrow join with every kind of slot: a fold, a join that fuses with it, a fold that starts a
// part and, left over, one that pads.
var mixedLifts = sync.OnceValue(func() []Lifted {
	return []Lifted{ourFold(1, 2), fusing(ourJoin(2, 3)), ourFold(7, 8)}
})

// mixedJoin returns an honest witness, for a test to spoil.
func mixedJoin() *joinCircuit {
	return ourKeys().join(parts(run(span(1, 3)), run(span(7, 8))), mixedLifts()...)
}

func (s *joinSlot) setProof(p *proof) {
	s.A = g1Of(p.Ar)
	s.B = g2Of(p.Bs)
	s.C = g1Of(p.Krs)
}

// contentValues lists what a slot adds to a join's content.
func (s *joinSlot) contentValues() []*variable {
	values := []*variable{&s.IsJoin, &s.Fuses, &s.Pads, &s.Single.LeafKey, &s.Single.From, &s.Single.To}
	for i := range s.Halves {
		values = append(values, &s.Halves[i])
	}
	return values
}

// uncheckedContent works out a narrow join's content as the circuit does, and asserts nothing.
var uncheckedContent = sync.OnceValue(func() gadget {
	perSlot := len(new(joinSlot).contentValues())
	return newGadget(narrow*perSlot, func(b builder, in []variable) []variable {
		var slots []joinSlot
		var contents []variable
		for values := range slices.Chunk(in, perSlot) {
			var s joinSlot
			for i, field := range s.contentValues() {
				*field = values[i]
			}
			first := lift.Unsplit(b, s.Halves[0], s.Halves[1])
			second := lift.Unsplit(b, s.Halves[2], s.Halves[3])
			slots = append(slots, s)
			contents = append(contents, b.choose(s.IsJoin, second, b.runContent(first, second)))
		}
		return []variable{b.joinedContent(slots, contents)}
	})
})

// withMatchingInputs claims whatever keys and content a spoiled witness comes to. A wrong digest then cannot cover
// for a missing check.
func (c *joinCircuit) withMatchingInputs() *joinCircuit {
	var in []variable
	for _, s := range c.Slots {
		for _, field := range s.contentValues() {
			in = append(in, *field)
		}
	}
	c.Content = constant(must(uncheckedContent().run(in))[0])
	c.KeysDigest = nativeDigest(joinKeysTag, keyBlocks(c.liftKeyDigest(), c.JoinKey, c.FoldKeys))
	return c
}

func (c *joinCircuit) liftKeyDigest() *big.Int { return nativeDigest(keyTag, c.LiftKey.blocks()) }
