package rulestest

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/arith"
	"github.com/turnfold/turnfold/rules"
)

// Check has a game's bots play one match for each seed. It checks that the circuit
// agrees with the native run on each action, and on a mutation of each, and that it
// refuses altered witnesses. It logs the constraints by section.
func Check(t testing.TB, g *rules.Game, seeds ...int64) {
	t.Helper()
	k := New(t, g)
	if len(seeds) == 0 {
		seeds = []int64{1}
	}
	var witnesses []game.Witness
	for _, seed := range seeds {
		transitions := k.Random(seed, 0)
		for _, played := range transitions {
			witnesses = append(witnesses, played.Witness)
		}
		if !g.HasSecrets() {
			k.CheckPacks(transitions)
		}
	}
	k.Action().Tamper(witnesses...)

	total := 1
	for _, section := range k.Action().Sections() {
		total += section.Constraints
		t.Logf("%6d  %s", section.Constraints, section.Name)
	}
	t.Logf("%6d  constraints in all", total)
}

// Random has the bots play a match of about this many actions, or any number for 0.
// Before each action it also tries a mutation, which may or may not be legal.
func (k *Kit) Random(seed int64, actions int) (transitions []*game.Transition) {
	k.t.Helper()
	h, next, err := game.Simulation{Game: k.game, Seed: seed, Actions: actions}.Start(k.t.Context())
	if err != nil {
		k.t.Fatal(err)
	}
	h.OnAction = func(t *game.Transition) error {
		transitions = append(transitions, t)
		return nil
	}
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	for !h.Position.Outcome().Finished {
		a := next()
		_ = k.Try(h, k.mutate(a, random)) // either verdict will do
		if err := k.Play(h, a); err != nil {
			k.t.Fatalf("with seed %d, a bot erred: %v", seed, err)
		}
	}
	return transitions
}

func (k *Kit) mutate(a rules.Action, random *rand.Rand) rules.Action {
	a.Params = maps.Collect(maps.All(a.Params))
	switch choice := random.IntN(6); {
	case choice == 0:
		a.Seat = random.IntN(k.game.Seats + 1)
	case choice == 1:
		a.EndTurn = !a.EndTurn
	case choice == 2 || len(a.Params) == 0:
		kind := k.game.Kinds[random.IntN(len(k.game.Kinds))]
		params := map[string]int{}
		for _, name := range kind.Params {
			params[name] = a.Params[name]
		}
		a.Kind = kind.Name
		a.Params = params
	default:
		name := slices.Sorted(maps.Keys(a.Params))[random.IntN(len(a.Params))]
		a.Params[name] += (1 - 2*random.IntN(2)) << random.IntN(random.IntN(10)+1)
	}
	return a
}

// CheckPacks checks that consecutive actions, in packs, lead to the same states.
func (k *Kit) CheckPacks(transitions []*game.Transition) {
	k.t.Helper()
	for run := range slices.Chunk(transitions, k.game.PackSize) {
		first := run[0].Before
		last := run[len(run)-1].After
		w, err := game.Pack(run)
		if err != nil || w.From != first.Digest() || w.To != last.Digest() || !k.Pack().Proves(w) {
			k.t.Fatalf("the pack of actions %d to %d does not prove what they do alone (%v)", first.Actions()+1, last.Actions(), err)
		}
	}
}

// Tamper alters each private input in turn, and fails the test unless the circuit
// refuses every alteration. It takes each input from a witness in which it is not
// 0, and from one in which it is, where it is given such.
func (c Circuit) Tamper(witnesses ...game.Witness) {
	c.t.Helper()
	for i := range witnesses[0].Advice {
		// Start at another witness each time, to meet more kinds of action.
		rotated := slices.Concat(witnesses[i%len(witnesses):], witnesses[:i%len(witnesses)])
		first := true
		for _, zero := range []bool{false, true} {
			if at := slices.IndexFunc(rotated, func(w game.Witness) bool { return (w.Advice[i].Value == game.Digest{}) == zero }); at >= 0 {
				c.tamper(rotated[at], i, first)
				first = false
			}
		}
	}
}

func (c Circuit) tamper(honest game.Witness, i int, edges bool) {
	c.t.Helper()
	one := arith.Const(1).Value()
	advice := honest.Advice[i]
	try := func(how string, values ...arith.Value) {
		c.t.Helper()
		w := honest
		w.Advice = slices.Clone(w.Advice)
		for j, v := range values {
			w.Advice[i+j].Value = v.Element()
		}
		if !c.Refuses(w) {
			c.t.Errorf("the circuit accepts %s %s", advice.Name, how)
		}
	}
	value := advice.Value.Value()
	try("plus 1", value.Add(one))
	if !edges || advice.Bits == 0 {
		return
	}
	limit := arith.Shift(one, advice.Bits)
	try("as −1, which is r − 1", arith.Const(-1).Value())
	try(fmt.Sprintf("as 2^%d", advice.Bits), limit)
	if i+1 < len(honest.Advice) {
		// Packed side by side, these two would leave their word as it was.
		try("with a carry from its neighbour", value.Add(limit), honest.Advice[i+1].Value.Value().Sub(one))
	}
}
