package rollup

import (
	"errors"
	"testing"

	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"

	"github.com/turnfold/turnfold/action/gadget"
	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/arith"
	"github.com/turnfold/turnfold/internal/arith/arithtest"
	"github.com/turnfold/turnfold/internal/circuittest"
	"github.com/turnfold/turnfold/rules"
)

// No setup can have these players, so the table is put to a circuit by itself.
func TestAMatchNeedsTwoRowsThatAreInUse(t *testing.T) {
	circuittest.SkipIfShort(t)
	d := seasonOf(duel, 2, 0).newDraft()
	judge := func(first, second int) *arith.Violation {
		numbers := [maxSeats]arith.Int{arith.Const(first), arith.Const(second)}
		w := d.witness(change{TakesMatch: arith.Truth(true), Players: numbers})
		keys := []gadget.Point{playerTree.item(d.records, first).Key, playerTree.item(d.records, second).Key}
		return arithtest.Judge(t, func(s arith.Scope) {
			r := &stepRun{seats: maxSeats, records: w.records}
			r.season = arith.Open(s, "season", w.season)
			r.change = arith.Open(s, "change", w.change)
			r.match = game.Result{Players: arith.Open(s, "keys", keys), Merits: make([]arith.Int, maxSeats)}
			r.changeTable(s)
		})
	}
	if violation := judge(0, 1); violation != nil {
		t.Fatal(violation)
	}
	for _, numbers := range [][maxSeats]int{{1, 1}, {0, 2}} {
		if violation := judge(numbers[0], numbers[1]); violation == nil || violation.Code != CodeNotOnRoster {
			t.Errorf("rows %v: got %v", numbers, violation)
		}
	}
}

func TestAnIDHasOneNumber(t *testing.T) {
	circuit := arithtest.Compile(t, 1, func(s arith.Scope) { numberOf(s.Advise("id", arith.Value{})) })
	id := arithtest.Given(arith.Const(5).Value())
	if !circuit.Accepts(id) || circuit.Accepts(id, arithtest.Skew(fr.Modulus())) {
		t.Error("the ID plus the modulus must be refused, and only that")
	}
}

// A count that passed its width would spill into its neighbour.
func TestNoCountOverflows(t *testing.T) {
	circuittest.SkipIfShort(t)
	d, _, _ := underway()
	d.steps = nil // The next step begins a round.
	most := func(bits int) arith.Int { return arith.Const(1<<bits - 1) }
	admit := change{Admits: arith.Truth(true), Key: must(gadget.PointOf(entrant(9).Key))}
	for name, c := range map[string]struct {
		change change
		fill   func(*counts)
	}{
		"voids":    {amendment(2, false, 0), func(n *counts) { n.Voids = most(24) }},
		"rulings":  {amendment(2, true, 1), func(n *counts) { n.Rulings = most(24) }},
		"rounds":   {amendment(2, true, 1), func(n *counts) { n.Rounds = most(24) }},
		"players":  {admit, func(n *counts) { n.Players = most(16) }},
		"admitted": {admit, func(n *counts) { n.Admitted = most(16) }},
	} {
		t.Run(name, func(t *testing.T) {
			w := d.witness(c.change)
			c.fill(&w.season.Counts)
			wantRefused(t, must(w.signedBy(d.head.Operator)), arith.BadAction)
		})
	}
	t.Run("matches", func(t *testing.T) {
		w := must(d.matchWitness(won(1, 2)))
		w.season.Counts.Matches = most(24)
		wantRefused(t, w, arith.BadAction)
	})

	withRow := func(d *draft, claim aggregator.MatchClaim, fill func(*row)) witness {
		w := must(d.matchWitness(claim))
		arith.Run(func(s arith.Scope) {
			at := playerTree.open(s, w.records, w.season.Players, w.change.Players[0])
			fill(&at.Item)
			w.season.Players = at.replace(s, at.Item)
		})
		return w
	}
	wantRefused(t, withRow(d, won(1, 2), func(r *row) { r.Played = most(21) }), arith.BadAction)
	wantRefused(t, withRow(d, won(1, 2), func(r *row) { r.Total.Wins = most(21) }), arith.BadAction)
	runs := seasonOf(solo, 1, 0).newDraft()
	wantRefused(t, withRow(runs, scored(0, 1), func(r *row) { r.Attempts = most(20) }), arith.BadAction)
}

func TestAnOrderServesOneSeason(t *testing.T) {
	circuittest.SkipIfShort(t)
	ours := seasonOf(duel, 2, 0).newDraft()
	theirs := seasonOf(duel, 2, 1).newDraft()
	admit := change{Admits: arith.Truth(true), Key: must(gadget.PointOf(entrant(9).Key))}
	w := ours.witness(admit)
	w.order = must(theirs.witness(admit).signedBy(ours.head.Operator)).order
	wantRefused(t, w, rules.BadSignature)
}

func TestASeatThatIsOutLosesInTheCircuit(t *testing.T) {
	circuittest.SkipIfShort(t)
	s := seating(knockout, 0, 1)
	claim := claimOf(play(s, 0, 9))
	// The higher score went out, which a span would have to show.
	claim.To.Out = []arith.Int{arith.Const(0), arith.Const(1)}
	d := seasonOf(knockout, 2, 0).newDraft()
	check(d.take(claim))
	circuittest.WantAccepted(t, solve(knockout, d.steps[0]))
	if winner := matchTree.item(d.records, 1).Result.Known(); winner != 0 || *claim.To.Outcome().Winner != 0 {
		t.Errorf("seat %d wins", winner)
	}
}

// The step takes both for granted, and an operator can admit any key.
func TestAFileWithABadKeyIsInvalid(t *testing.T) {
	for name, e := range map[string]Entrant{
		"twice":          entrant(0),
		"of low order":   {},
		"of the referee": {Key: referee().Public()},
	} {
		d := seasonOf(duel, 2, 0).newDraft()
		key, _ := gadget.PointOf(e.Key) // The key of low order stays (0, 0).
		check(d.order(change{Admits: arith.Truth(true), Key: key, Name: nameDigest(e.Name), Entrant: e}))
		if _, _, err := tableOf(d).digests(duel); !errors.Is(err, aggregator.ErrInvalid) {
			t.Errorf("a key %s: got %v", name, err)
		}
	}
}

func TestAReceiptIsOfAMatchAndTrueRows(t *testing.T) {
	d, _, counted := underway()
	d.head.Proof = aggregator.Groth16{0} // Only the claim is checked here.
	tableOf(d)
	judge := func(alter func(*ReceiptClaim)) (err error) {
		c := must(d.season.MatchReceipt(counted.Match)).Claim
		alter(&c)
		arith.Run(func(s arith.Scope) { err = c.checkItems(s, maxSeats) })
		return err
	}
	at := func(place int) func(*ReceiptClaim) {
		return func(c *ReceiptClaim) {
			r := recordsIn(d.season.store)
			e := matchTree.item(r, place)
			c.Match = &Placed[Entry]{Item: d.season.plainEntry(r, e), Place: place, Path: matchTree.path(r, place)}
			c.Below = e.Below.Element()
		}
	}
	check(judge(at(4)))
	for name, alter := range map[string]func(*ReceiptClaim){
		"the top entry": at(0),
		"a free place":  at(5),
		"no attempt": func(c *ReceiptClaim) {
			c.Players[0].Item.Solo = &Solo{ScoresRoot: scoreTree.emptyRoot().Hash.Element()}
		},
	} {
		if err := judge(alter); !errors.Is(err, aggregator.ErrInvalid) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
