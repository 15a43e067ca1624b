package rulestest

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/rules"
)

// Check has a game's bots play one match for each seed. It checks that the circuit
// agrees with the native run on each action, and on a mutation of each, and that it
// refuses altered witnesses. It tries the cheats that go with each mechanism that the
// game declares, such as sealed moves or open actions. It logs the constraints by section.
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

	total := 1 // for the last constraint, which is in no section
	for _, section := range k.Action().Sections() {
		total += section.Constraints
		t.Logf("%6d  %s", section.Constraints, section.Name)
	}
	t.Logf("%6d  constraints in all", total)
}

// Random has the bots play a match of about this many actions, or any number for 0.
// Before each action it also tries a mutation, which may or may not be legal, and before
// the first few of each kind the cheats that bear on it.
func (k *Kit) Random(seed int64, actions int) []*game.Transition {
	k.t.Helper()
	h, next, err := game.Simulation{Game: k.game, Seed: seed, Actions: actions}.Start(k.t.Context())
	if err != nil {
		k.t.Fatal(err)
	}
	var transitions []*game.Transition
	h.OnAction = func(t *game.Transition) error {
		transitions = append(transitions, t)
		return nil
	}
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	played := map[string]int{}
	for !h.Position.Outcome().Finished {
		a := next()
		_ = k.Try(h, k.mutate(a, random)) // either verdict will do
		if err := k.Try(h, a); err != nil {
			k.t.Fatalf("with seed %d, a bot erred: %v", seed, err)
		}
		played[a.Kind]++
		if played[a.Kind] <= cheatsPerKind*k.game.Seats {
			k.tryCheats(h, a)
		}
		if _, err := h.Play(k.t.Context(), a); err != nil {
			k.t.Fatal(err)
		}
	}
	return transitions
}

// The ways in which an action is mutated. Half of all mutations are of a parameter.
const (
	mutateSeat = iota
	mutateEndTurn
	mutateKind
	mutationWays = 6
)

// mutate returns an action that differs from a in one respect, or now and then in none.
func (k *Kit) mutate(a rules.Action, random *rand.Rand) rules.Action {
	switch way := random.IntN(mutationWays); {
	case way == mutateSeat:
		a.Seat = random.IntN(k.game.Seats + 1)
	case way == mutateEndTurn:
		a.EndTurn = !a.EndTurn
	case way == mutateKind || len(a.Params)+len(a.Lists) == 0:
		return k.withKind(a, k.game.Kinds[random.IntN(len(k.game.Kinds))])
	case random.IntN(len(a.Params)+len(a.Lists)) < len(a.Lists):
		name := randomName(a.Lists, random)
		a.Lists = maps.Clone(a.Lists)
		a.Lists[name] = mutateList(a.Lists[name], random)
	default:
		name := randomName(a.Params, random)
		a.Params = maps.Clone(a.Params)
		a.Params[name] += randomOffset(random)
	}
	return a
}

// withKind returns an action of another kind, with those of a's parameters that it takes.
func (k *Kit) withKind(a rules.Action, kind rules.Kind) rules.Action {
	other := a
	other.Kind = kind.Name
	other.Params = map[string]int{}
	other.Lists = map[string][]int{}
	for _, param := range k.game.Params {
		switch {
		case !slices.Contains(kind.Params, param.Name):
		case param.Length == 0:
			other.Params[param.Name] = a.Params[param.Name]
		default:
			other.Lists[param.Name] = make([]int, param.Length)
			copy(other.Lists[param.Name], a.Lists[param.Name])
		}
	}
	return other
}

// mutateList returns a list with one item changed, or now and then with its end cut off.
func mutateList(list []int, random *rand.Rand) []int {
	const changesPerCut = 3
	if len(list) == 0 {
		return []int{0}
	}
	at := random.IntN(len(list))
	if random.IntN(changesPerCut+1) == 0 {
		return list[:at]
	}
	list = slices.Clone(list)
	list[at] += randomOffset(random)
	return list
}

func randomName[Value any](params map[string]Value, random *rand.Rand) string {
	names := slices.Sorted(maps.Keys(params))
	return names[random.IntN(len(names))]
}

// randomOffset returns plus or minus a power of two, which is most often a small one.
func randomOffset(random *rand.Rand) int {
	const powers = 10
	sign := 1 - 2*random.IntN(2)
	limit := 1 + random.IntN(powers)
	return sign << random.IntN(limit)
}

// CheckPacks checks that consecutive actions, in packs, lead to the same states.
func (k *Kit) CheckPacks(transitions []*game.Transition) {
	k.t.Helper()
	var actions []action.Signed
	for _, t := range transitions {
		actions = append(actions, t.Signed)
	}
	for done := 0; done < len(transitions); {
		run := transitions[done:][:game.PackLength(k.game, actions[done:])]
		done += len(run)
		first := run[0].Before
		last := run[len(run)-1].After
		w, err := PackWitness(run)
		if err != nil || w.From != first.Digest() || w.To != last.Digest() || !k.Pack().Proves(w) {
			k.t.Fatalf("the pack of actions %d to %d does not prove what they do alone (%v)",
				first.Actions()+1, last.Actions(), err)
		}
	}
}

// PackWitness is [game.Position.Pack] for consecutive transitions that fit one pack.
func PackWitness(transitions []*game.Transition) (game.Witness, error) {
	var actions []action.Signed
	var befores []game.Digest
	for _, t := range transitions {
		actions = append(actions, t.Signed)
		befores = append(befores, t.Before.Digest())
	}
	return transitions[0].Before.Pack(actions, befores)
}
