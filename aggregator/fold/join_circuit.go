package fold

import (
	"slices"

	"github.com/consensys/gnark/frontend"

	"github.com/turnfold/turnfold/aggregator/lift"
	"github.com/turnfold/turnfold/internal/sponge"
)

// liftInputs is how many public inputs a lift has.
const liftInputs = 1 + lift.Halves

// joinCircuit proves that each slot has the lift of a fold or of a join, under the keys with
// KeysDigest at every depth, and that what they prove comes to Content.
//
// It contains no key. Those that it is given are tied to the verifier's own by KeysDigest.
type joinCircuit struct {
	KeysDigest variable `gnark:",public"`
	Content    variable `gnark:",public"`

	LiftKey verifyingKey
	// The keys on BW6-761 are known by the digests that a lift gives them.
	JoinKey  variable
	FoldKeys keyList
	Slots    []joinSlot

	onSection sectionReporter `gnark:"-"`
}

// A keyList has the digests of some folds' keys, and then zeros.
type keyList [MaxFoldKeys]variable

// A joinSlot holds one lift.
type joinSlot struct {
	A g1
	B g2
	C g1
	// Key and Halves are the lift's public inputs.
	Key    variable
	Halves [lift.Halves]variable

	// IsJoin is 1 if the lifted proof is a join, and then FoldKeys is that join's list.
	IsJoin   variable
	FoldKeys keyList

	// Single is what the lifted proof proves, if this slot or the next one fuses.
	Single singleSpan
	Fuses  variable // the slot continues the previous one's span
	Pads   variable // the slot only fills the circuit
}

// A singleSpan is one span, with the digest of its leaves' key.
type singleSpan struct{ LeafKey, From, To variable }

func (s joinSlot) claim() claim {
	return claim{s.A, s.B, s.C, slices.Concat([]variable{s.Key}, s.Halves[:])}
}

func blankJoin(slots int, onSection sectionReporter) *joinCircuit {
	return &joinCircuit{LiftKey: blankKey(liftInputs), Slots: make([]joinSlot, slots), onSection: onSection}
}

// Define implements [frontend.Circuit].
func (c *joinCircuit) Define(api frontend.API) error {
	b, err := newBuilder(api)
	if err != nil {
		return err
	}
	liftKey := b.digest(keyTag, c.LiftKey.blocks())
	b.AssertIsEqual(c.KeysDigest, b.digest(joinKeysTag, keyBlocks(liftKey, c.JoinKey, c.FoldKeys)))
	contents := make([]variable, len(c.Slots))
	for i, s := range c.Slots {
		first := lift.Unsplit(b, s.Halves[0], s.Halves[1])
		second := lift.Unsplit(b, s.Halves[2], s.Halves[3])
		c.assertKeysAreOurs(b, liftKey, s, first)
		contents[i] = b.choose(s.IsJoin, second, b.runContent(first, second))
	}
	c.onSection.end(b, "keys")

	b.assertFused(c.Slots, contents) // join_content.go
	b.AssertIsEqual(c.Content, b.joinedContent(c.Slots, contents))
	c.onSection.end(b, "content")

	claims := claimsOf(c.Slots)
	draw := func() []challenge { return b.joinChallenges(liftKey, claims) }
	b.assertAllHold(c.LiftKey, claims, draw, c.onSection) // batch.go
	return nil
}

// keyBlocks lists a join's keys for hashing.
func keyBlocks(liftKey, joinKey variable, folds keyList) []block {
	return append([]block{{liftKey, joinKey}}, inBlocks(folds[:])...)
}

// inBlocks takes an even number of values.
func inBlocks(values []variable) []block {
	var blocks []block
	for two := range slices.Chunk(values, len(block{})) {
		blocks = append(blocks, block(two))
	}
	return blocks
}

// assertKeysAreOurs asserts that a slot's proof, whose first public input is given, rests only on this
// join's keys.
//
// A fold's key must be in our list. A join's must be our join's key, and its first input must name our
// lift, our join and folds that are all in our list. By induction, that holds at every depth. The verifier puts
// only folds in the list, so neither kind of proof can pass for the other.
func (c *joinCircuit) assertKeysAreOurs(b builder, liftKey variable, s joinSlot, firstInput variable) {
	b.AssertIsBoolean(s.IsJoin)
	isFold := b.Sub(1, s.IsJoin)
	// The zeros that end the list match nothing, since a lift's first input is the output of a hash.
	b.AssertProduct(b.zeroIfListed(s.Key, c.FoldKeys[:]), isFold, 0)

	b.assertEqualIf(s.IsJoin, s.Key, c.JoinKey)
	b.assertEqualIf(s.IsJoin, firstInput, b.digest(joinKeysTag, keyBlocks(liftKey, c.JoinKey, s.FoldKeys)))
	b.assertAllListed(s.FoldKeys[:], c.FoldKeys[:])
}

// assertAllListed asserts that each key is zero or is in the list.
func (b builder) assertAllListed(keys, list []variable) {
	for _, key := range keys {
		b.AssertProduct(b.zeroIfListed(key, list), key, 0)
	}
}

// zeroIfListed returns the product of the differences, which is zero just if the key is in the list.
func (b builder) zeroIfListed(key variable, list []variable) variable {
	var product variable = 1
	for _, entry := range list {
		product = b.Mul(product, b.Sub(key, entry))
	}
	return product
}

// joinChallenges returns one challenge for each lift. Each depends on the lift's key, and on every point
// and public input of every lift. Nothing else in a slot enters the batched equation.
func (b builder) joinChallenges(liftKey variable, claims []claim) []challenge {
	transcript := sponge.OverBW6761(b.API, b.compress(liftKey, header(joinChallengeTag, len(claims))))
	var values []variable
	for _, c := range claims {
		values = append(values, c.values()...)
	}
	transcript.Absorb(values...)
	return b.drawChallenges(transcript, len(claims))
}
