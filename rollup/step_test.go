package rollup

import (
	"math/big"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/consensys/gnark-crypto/ecc"
	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"
	"github.com/consensys/gnark/constraint"
	"github.com/consensys/gnark/constraint/solver"
	"github.com/consensys/gnark/frontend"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/action/gadget"
	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/arith"
	"github.com/turnfold/turnfold/internal/arith/arithtest"
	"github.com/turnfold/turnfold/internal/circuittest"
	"github.com/turnfold/turnfold/internal/snark"
	"github.com/turnfold/turnfold/rules"
)

func compiledOnce(g *rules.Game) func() constraint.ConstraintSystem {
	return sync.OnceValue(func() constraint.ConstraintSystem {
		return must(snark.Compile(ecc.BLS12_377, newStepCircuit(g))).System()
	})
}

var stepSystems = map[*rules.Game]func() constraint.ConstraintSystem{
	duel:     compiledOnce(duel),
	solo:     compiledOnce(solo),
	knockout: compiledOnce(knockout),
}

func solve(g *rules.Game, s step, opts ...solver.Option) error {
	w := must(frontend.NewWitness(s.assigned().Witness, ecc.BLS12_377.ScalarField()))
	_, err := stepSystems[g]().Solve(w, opts...)
	return err
}

// underway returns a season for two with a limit of two. Persons 0 and 1 are at their limit, and have a void match
// besides. Persons 0 and 2 have met once, and person 3 was admitted.
func underway() (d *draft, void, counted aggregator.MatchClaim) {
	d = seasonOf(duel, 3, 2).newDraft()
	void = won(0, 1)
	counted = won(2, 0)
	check(d.take(void))
	check(d.amend(Amendment{Match: void.Match, Void: true}))
	check(d.take(won(0, 1)))
	check(d.take(won(1, 0)))
	check(d.take(counted))
	check(d.admit(entrant(3)))
	return d, void, counted
}

func TestHonestStepsSatisfyTheCircuit(t *testing.T) {
	circuittest.SkipIfShort(t)
	d, _, counted := underway()
	check(d.amend(Amendment{Match: counted.Match, Draw: true}))
	check(d.take(claimOf(play(seating(duel, 3, 1), 4, 4))))
	check(d.take(claimOf(play(seating(duel, 1, 3), 9, resigns))))
	second := seating(duel, 2, 3)
	second.Options = jsontext.Value(`{"target":1}`)
	check(d.take(claimOf(play(second, isLate))))
	for _, s := range d.steps {
		circuittest.WantAccepted(t, solve(duel, s))
	}

	d = seasonOf(solo, 0, 0).newDraft()
	best := scored(0, 9)
	check(d.admit(entrant(0)))
	check(d.take(best))
	check(d.take(scored(0, 4)))
	check(d.amend(Amendment{Match: best.Match, Void: true}))
	check(d.admit(entrant(1)))
	check(d.amend(Amendment{Match: best.Match, Score: new(7)}))
	for _, s := range d.steps {
		circuittest.WantAccepted(t, solve(solo, s))
	}
}

// wantRefused runs a witness with none of the checks that come before a step. The public inputs are whatever it comes
// to, so no digest covers for a missing constraint.
func wantRefused(t *testing.T, w witness, code arith.Code) {
	t.Helper()
	made, _, violation := w.run()
	if violation == nil || violation.Code != code {
		t.Errorf("natively, got %v, want %s", violation, code)
	}
	circuittest.WantRefused(t, solve(w.game, made))
}

func TestIneligibleMatchesFailInTheCircuit(t *testing.T) {
	circuittest.SkipIfShort(t)
	d, void, counted := underway()
	with := func(change func(*game.Seating)) aggregator.MatchClaim {
		s := seating(duel, 1, 2)
		change(&s)
		return claimOf(play(s, 5, 3))
	}
	options := func(text string) aggregator.MatchClaim {
		return with(func(s *game.Seating) { s.Options = jsontext.Value(text) })
	}
	friendly := with(func(s *game.Seating) { s.Context = "" })
	withConsents := friendly
	withConsents.Entries = friendly.Consents
	borrowed := friendly
	borrowed.Entries = won(1, 2).Entries
	oneSided := won(1, 2)
	oneSided.Entries = []*action.Signature{oneSided.Entries[0], nil}
	unfinished := play(seating(duel, 1, 2), 5)

	for name, c := range map[string]struct {
		claim aggregator.MatchClaim
		code  arith.Code
	}{
		"counted twice":        {counted, CodeAlreadyIn},
		"again after a void":   {void, CodeAlreadyIn},
		"another competition":  {with(func(s *game.Seating) { s.Context = "spring/2" }), rules.BadSignature},
		"a friendly":           {friendly, rules.BadSignature},
		"consents as entries":  {withConsents, rules.BadSignature},
		"borrowed entries":     {borrowed, rules.BadSignature},
		"one entry":            {oneSided, rules.BadSignature},
		"another referee":      {with(func(s *game.Seating) { s.Referee = person(9) }), CodeWrongReferee},
		"no referee":           {with(func(s *game.Seating) { s.Referee = nil }), CodeWrongReferee},
		"another board":        {options(`{"target":2}`), CodeCustomSetup},
		"a head start":         {options(`{"head_start":1}`), CodeCustomSetup},
		"a stranger in seat 0": {won(9, 2), CodeNotOnRoster},
		"a stranger in seat 1": {won(2, 9), CodeNotOnRoster},
		"over the limit":       {won(0, 1), CodePairLimit},
		"over it, swapped":     {won(1, 0), CodePairLimit},
		"unfinished": {
			must(aggregator.NewPlan(games, nil, &unfinished.Match, aggregator.Selection{Action: 1})).Claim.Matches[0],
			"unfinished",
		},
	} {
		t.Run(name, func(t *testing.T) { wantRefused(t, must(d.matchWitness(c.claim)), c.code) })
	}

	t.Run("counted twice, beside any entry", func(t *testing.T) {
		for place := range d.head.State.Counts.Matches.Known() + 2 {
			w := must(d.matchWitness(counted))
			w.change.Above = arith.Const(place)
			wantRefused(t, w, CodeAlreadyIn)
		}
	})
	t.Run("counted twice, as its ID plus the modulus", func(t *testing.T) {
		w := must(d.matchWitness(counted))
		made, _, _ := w.run()
		circuittest.WantRefused(t, solve(duel, made, arithtest.Skew(fr.Modulus())))
	})
	for name, numbers := range map[string][maxSeats]int{"swapped": {2, 1}, "a third's": {3, 2}, "free": {1, 4}} {
		t.Run("credited to rows that are "+name, func(t *testing.T) {
			w := must(d.matchWitness(won(1, 2)))
			w.change.Players = [maxSeats]arith.Int{arith.Const(numbers[0]), arith.Const(numbers[1])}
			wantRefused(t, w, CodeNotOnRoster)
		})
	}
	t.Run("under other terms", func(t *testing.T) {
		w := must(d.matchWitness(won(0, 1)))
		w.terms.Limit = arith.Const(0)
		wantRefused(t, w, codeNotInState)
	})
	t.Run("a solo friendly that its player enters afterwards", func(t *testing.T) {
		d := seasonOf(solo, 1, 0).newDraft()
		s := seating(solo, 0)
		s.Context = "practice"
		run := claimOf(play(s, 9))
		start := must(run.Setup.Begin(games))
		history := arith.Tag("entry").Hash(d.season.terms.Context, run.Match.Value()).Element()
		message := action.Message{State: start.Digest(), History: history}
		run.SetEntry(0, new(must(person(0).Sign(message))))
		wantRefused(t, must(d.matchWitness(run)), rules.BadSignature)

		// Only the referee's entry was lacking.
		run.SetEntry(1, new(must(referee().Sign(message))))
		made, _, _ := must(d.matchWitness(run)).run()
		circuittest.WantAccepted(t, solve(solo, made))
	})
	t.Run("over the limit of attempts, of which one is void", func(t *testing.T) {
		d := seasonOf(solo, 1, 1).newDraft()
		first := scored(0, 9)
		check(d.take(first))
		check(d.amend(Amendment{Match: first.Match, Void: true}))
		wantRefused(t, must(d.matchWitness(scored(0, 20))), CodeAttemptLimit)
	})
}

func amendment(place int, counts bool, result int) change {
	return change{
		Amends: arith.Truth(true), Place: arith.Const(place), Counts: arith.Truth(counts), Result: arith.Const(result),
	}
}

func TestBadOrdersFailInTheCircuit(t *testing.T) {
	circuittest.SkipIfShort(t)
	d, _, _ := underway()
	signed := func(c change) witness { return must(d.witness(c).signedBy(d.head.Operator)) }
	void := amendment(2, false, 0)
	stranger := change{Admits: arith.Truth(true), Key: must(gadget.PointOf(entrant(9).Key))}

	altered := signed(void)
	altered.change.Place = arith.Const(3)
	earlier := d.witness(void)
	earlier.season.Counts.Voids = arith.Const(0)
	replayed := d.witness(void)
	replayed.order = must(earlier.signedBy(d.head.Operator)).order
	both := void
	both.Admits = arith.Truth(true)

	for name, c := range map[string]struct {
		witness witness
		code    arith.Code
	}{
		"an unsigned void":              {d.witness(void), rules.BadSignature},
		"a void by the referee":         {must(d.witness(void).signedBy(referee())), rules.BadSignature},
		"a void of another match":       {altered, rules.BadSignature},
		"a void from another state":     {replayed, rules.BadSignature},
		"an unsigned ruling":            {d.witness(amendment(2, true, 1)), rules.BadSignature},
		"an unsigned player":            {d.witness(stranger), rules.BadSignature},
		"a ruling on the top entry":     {signed(amendment(0, true, 0)), CodeBadRuling},
		"a ruling on a free place":      {signed(amendment(5, true, 0)), CodeBadRuling},
		"a ruling with no result":       {signed(amendment(2, true, draw+1)), CodeBadRuling},
		"a void undone, over the limit": {signed(amendment(1, true, 0)), CodePairLimit},
		"no change":                     {signed(change{}), arith.BadAction},
		"two changes":                   {signed(both), arith.BadAction},
	} {
		t.Run(name, func(t *testing.T) { wantRefused(t, c.witness, c.code) })
	}
}

// A prover who wants another table must claim another After for the same witness.
func TestOnlyTheTrueTableFollows(t *testing.T) {
	circuittest.SkipIfShort(t)
	d, _, _ := underway()
	match := won(1, 2)
	honest, afterMatch, _ := must(d.matchWitness(match)).run()
	void, afterVoid, _ := must(d.witness(amendment(2, false, 0)).signedBy(d.head.Operator)).run()
	claiming := func(s step, after state) step {
		s.inputs.After = after.knownDigest().Value()
		return s
	}
	circuittest.WantAccepted(t, solve(duel, claiming(honest, afterMatch)))
	circuittest.WantAccepted(t, solve(duel, claiming(void, afterVoid)))

	t.Run("the other winner", func(t *testing.T) {
		lost := match
		lost.To.Scores = []arith.Int{arith.Const(3), arith.Const(5)}
		forged, after, _ := must(d.matchWitness(lost)).run()
		circuittest.WantRefused(t, solve(duel, claiming(honest, after)))
		// The other last state makes a valid step, but not for the span that the match's proof has.
		forged.inputs.Last = honest.inputs.Last
		circuittest.WantRefused(t, solve(duel, forged))
	})
	t.Run("a match that asks for no span", func(t *testing.T) {
		hidden := honest
		hidden.inputs.First = arith.Value{}
		circuittest.WantRefused(t, solve(duel, hidden))
	})
	t.Run("from another state", func(t *testing.T) {
		moved := honest
		moved.inputs.Before = void.inputs.After
		circuittest.WantRefused(t, solve(duel, moved))
	})
	t.Run("an uncounted void", func(t *testing.T) {
		after := afterVoid
		after.Counts.Voids = d.head.State.Counts.Voids
		circuittest.WantRefused(t, solve(duel, claiming(void, after)))
	})
	t.Run("a row changed with no match", func(t *testing.T) {
		w := must(d.witness(amendment(2, false, 0)).signedBy(d.head.Operator))
		_, after, _ := w.run()
		arith.Run(func(s arith.Scope) {
			at := playerTree.open(s, w.records, after.Players, arith.Const(3))
			at.Item.Total.Wins = arith.Const(1)
			after.Players = at.replace(s, at.Item)
		})
		circuittest.WantRefused(t, solve(duel, claiming(void, after)))
	})
}

// Each piece of advice that a step reads is fixed by its public inputs. Of a path, only the ends are tried.
func TestNoAdviceIsFree(t *testing.T) {
	circuittest.SkipIfShort(t)
	d := seasonOf(solo, 2, 0).newDraft()
	check(d.take(scored(1, 4)))
	check(d.take(scored(1, 9)))
	honest := d.steps[1]
	unread := []string{
		"change.Players[1]", "change.Place", "change.Counts", "change.Result", "change.Key", "change.Name",
	}
	for i, advice := range honest.advice {
		isUnread := slices.ContainsFunc(unread, func(name string) bool { return strings.HasPrefix(advice.Name, name) })
		isMidPath := strings.Contains(advice.Name, ".path[") && !strings.Contains(advice.Name, ".path[0]")
		isOfState := strings.HasPrefix(advice.Name, "first.Turn.") || strings.HasPrefix(advice.Name, "last.Turn.")
		if isUnread || isMidPath || isOfState {
			continue
		}
		spoiled := step{inputs: honest.inputs, advice: slices.Clone(honest.advice)}
		spoiled.advice[i].Value = arithtest.Value(new(big.Int).Xor(advice.Value.Big(), big.NewInt(1))).Element()
		if solve(solo, spoiled) == nil {
			t.Errorf("%s is free", advice.Name)
		}
	}
}

func TestNumbersCompareAsIntegers(t *testing.T) {
	var values []*big.Int
	for _, bits := range []uint{0, digitBits - 1, digitBits, 2 * digitBits, arith.WordBits} {
		power := new(big.Int).Lsh(big.NewInt(1), bits)
		values = append(values, new(big.Int).Sub(power, big.NewInt(1)), power)
	}
	values = append(values, topEntry().Match.Element().Big())
	compare := func(a, b arith.Value, want bool) func(arith.Scope) {
		return func(s arith.Scope) {
			isLess := numberOf(s.Advise("a", a)).less(numberOf(s.Advise("b", b)))
			s.RequireEqual(isLess.Value(), arith.Open(s, "want", arith.Truth(want)).Value(), "", "")
		}
	}
	circuit := arithtest.Compile(t, 3, compare(arith.Value{}, arith.Value{}, false))
	for _, a := range values {
		for _, b := range values {
			trace := arith.Run(compare(arithtest.Value(a), arithtest.Value(b), a.Cmp(b) < 0))
			if trace.Violation != nil || !circuit.Accepts(trace) {
				t.Errorf("%v and %v compare wrongly", a, b)
			}
		}
	}
}
