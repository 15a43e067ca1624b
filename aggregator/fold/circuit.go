package fold

import (
	"errors"

	"github.com/consensys/gnark/frontend"
)

// leafInputs is how many public inputs a leaf has: a state, and the state that follows it.
const leafInputs = 2

// circuit proves that the key with KeyDigest accepts the proof in every slot, and that the slots
// link into exactly the spans with SpansDigest.
//
// The prover chooses every secret input and every hint's answer. The key is the exception: its
// digest ties it to the verifier's own, so its points are taken to be in their groups.
type circuit struct {
	KeyDigest   variable `gnark:",public"`
	SpansDigest variable `gnark:",public"`

	Key   verifyingKey
	Slots []slot

	onSection sectionReporter `gnark:"-"`
}

// A slot holds one proof. It continues the previous slot's span unless one of
// its flags is set.
type slot struct {
	A        g1
	B        g2
	C        g1
	From, To variable
	Starts   variable // the slot opens a span
	Pads     variable // the slot repeats the previous one, to fill the circuit
}

func (s slot) claim() claim { return claim{s.A, s.B, s.C, []variable{s.From, s.To}} }

func blankFold(slots int, onSection sectionReporter) *circuit {
	return &circuit{Key: blankKey(leafInputs), Slots: make([]slot, slots), onSection: onSection}
}

// Define implements [frontend.Circuit].
func (c *circuit) Define(api frontend.API) error {
	if len(c.Slots) == 0 {
		return errors.New("fold: no slots")
	}
	b, err := newBuilder(api)
	if err != nil {
		return err
	}

	b.AssertIsEqual(c.KeyDigest, b.digest(keyTag, c.Key.blocks())) // digest.go
	b.assertLinked(c.Slots)                                        // spans.go
	b.AssertIsEqual(c.SpansDigest, b.spansDigest(c.Slots))
	c.onSection.end(b, "key and spans")

	draw := func() []challenge { return b.challenges(c.KeyDigest, c.Slots) } // challenge.go
	b.assertAllHold(c.Key, claimsOf(c.Slots), draw, c.onSection)             // batch.go
	return nil
}

// A sectionReporter, if it is not nil, hears of each part of a circuit as that ends, with the number
// of constraints so far.
type sectionReporter func(name string, total int)

func (report sectionReporter) end(b builder, name string) {
	if report != nil {
		report(name, b.Constraints())
	}
}
