package lottery

import (
	"slices"
	"strings"
	"testing"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/circuittest"
	"github.com/turnfold/turnfold/rules"
	"github.com/turnfold/turnfold/rules/rulestest"
)

func TestSales(t *testing.T) {
	t.Parallel()
	r := newTrial(t, shortPacks)
	r.refuses(BadDigit, buying("ada", 1, 0, 2, 3, 4, 5, 6), buying("ada", 1, 1, 2, 3, 4, 5, 10))
	r.refuses(BadDigit, buying("ada", 1, 1, 2, 17, 4, 5, 6)) // which is 1 in four bits
	r.refuses(BadQuantity, buying("ada", 0, 1, 2, 3, 4, 5, 6), buying("ada", 101, 1, 2, 3, 4, 5, 6))
	r.refuses(rules.BadAction, buying("ada", 1, 1, 2, 3, 4, 5))
	r.play(buying("ada", 100, 9, 9, 9, 1, 1, 1), anyPurchase("bo"), anyPurchase("bo"))

	// The operator puts each signed purchase in a second time.
	for _, earlier := range r.played {
		r.refuses(Repeated, earlier.Signed.Action)
	}
	r.refuses(rules.WrongPhase, tallying, claiming("ada", 1), closing)
	byWitness := anyPurchase("ada")
	byWitness.Seat = witness
	r.refuses(rules.WrongTurn, byWitness, rules.Action{Seat: witness, Kind: "draw"})

	v := r.view()
	first := v.Tickets[0]
	if v.Bank != 1020 || v.Draw != nil || first.Digits != [places]int{9, 9, 9, 1, 1, 1} || first.Payout != nil {
		t.Errorf("got %+v", v)
	}
	if first.Owner != r.played[0].Signed.Author.Key || first.Owner == v.Tickets[1].Owner {
		t.Errorf("ticket 1 is %s's", first.Owner)
	}
}

func TestAPurchaseServesOneRound(t *testing.T) {
	t.Parallel()
	r := newTrial(t, shortPacks)
	r.play(anyPurchase("ada"))
	newTrial(t, shortPacks).refuses(rules.BadSignature, r.played[0].Signed.Action)
}

func TestTheLastTicket(t *testing.T) {
	t.Parallel()
	circuittest.SkipIfShort(t)
	r := newTrial(t, variant(func(r *round) { r.Sold = rules.Const(maxTickets - 1) }))
	r.play(anyPurchase("ada"))
	r.refuses(SoldOut, anyPurchase("bo"))
}

func TestTallyAndClaims(t *testing.T) {
	t.Parallel()
	r := newTrial(t, shortPacks)
	for range pageSize {
		r.play(anyPurchase("ada"))
	}
	r.play(anyPurchase("bo"), drawing)
	const bos = pageSize + 1

	// Until the last page is tallied, nothing else is legal.
	for range 2 {
		r.refuses(SalesClosed, anyPurchase("late"), drawing)
		r.refuses(rules.WrongPhase, claiming("ada", 1), closing)
		r.refuses(rules.WrongPhase, forfeits...)
		r.play(tallying)
	}
	if signature := r.played[len(r.played)-1].Signed.Signature; signature != (action.Signature{}) {
		t.Error("a tally is signed")
	}
	r.refuses(rules.WrongPhase, tallying)
	r.refuses(SalesClosed, anyPurchase("late"))
	r.refuses(NoSuchTicket, claiming("bo", 0), claiming("bo", bos+1), claiming("bo", maxTickets+bos))
	r.refuses(NotYourTicket, claiming("ada", bos), claiming("operator", 1))

	r.play(claiming("bo", bos))
	r.refuses(AlreadyClaimed, claiming("bo", bos), r.played[len(r.played)-1].Signed.Action)
	r.refuses("ok", forfeits...)
	r.play(closing)
	r.refuses(rules.GameOver, claiming("ada", 1))

	v := r.view()
	if v.Stage != Settled || v.Paid != *v.Tickets[bos-1].Payout || !v.Tickets[bos-1].Claimed || v.Tickets[0].Claimed {
		t.Errorf("got %+v", v)
	}
	outcome := r.Position.Outcome()
	score := drawPoints + v.Sold + 1
	if outcome.Winner != nil || !slices.Equal(outcome.Scores, []int{score, score}) {
		t.Errorf("got %+v", outcome)
	}
	if reason := r.Position.Reason(); !strings.Contains(reason, "closed the round") {
		t.Errorf("it ended because %s", reason)
	}
	r.kit.CheckPacks(r.played)
}

// A tally names no page, so all that a cheat can do is to give another page's true path.
func TestTheTallyCannotSkipOrRepeatAPage(t *testing.T) {
	t.Parallel()
	r := newTrial(t, shortPacks)
	for quantity := range pageSize + 1 {
		r.play(buying("ada", 1+quantity, 1, 2, 3, 4, 5, 6))
	}
	r.play(drawing, tallying, tallying)
	first := r.played[len(r.played)-2].Witness
	second := r.played[len(r.played)-1].Witness
	if !r.kit.Action().Refuses(withPagesOf(first, second)) {
		t.Error("the first page can be skipped")
	}
	if !r.kit.Action().Refuses(withPagesOf(second, first)) {
		t.Error("the first page can be tallied twice")
	}
}

// withPagesOf returns a witness that has another's rows and paths.
func withPagesOf(w, other game.Witness) game.Witness {
	w.Advice = slices.Clone(w.Advice)
	for i, advice := range other.Advice {
		if strings.HasPrefix(advice.Name, "row") || strings.HasPrefix(advice.Name, "sibling") {
			w.Advice[i] = advice
		}
	}
	return w
}

func TestAnUndrawnRoundIsRefunded(t *testing.T) {
	t.Parallel()
	for _, ending := range forfeits[1:3] {
		r := newTrial(t, shortPacks)
		r.play(buying("ada", 7, 1, 2, 3, 4, 5, 6), ending)
		v := r.view()
		if v.Stage != Undrawn || v.Draw != nil || *v.Tickets[0].Payout != 70 || *v.Commission != 0 {
			t.Errorf("got %+v", v)
		}
		if outcome := r.Position.Outcome(); outcome.Winner != nil || !slices.Equal(outcome.Scores, []int{1, 1}) {
			t.Errorf("got %+v, which a drawn ending must beat", outcome)
		}
	}
}

func TestARoundWithNoTickets(t *testing.T) {
	t.Parallel()
	r := newTrial(t, shortPacks)
	r.play(drawing)
	r.refuses(rules.WrongPhase, tallying)
	r.play(closing)
}

// A pack checks only the operator's last signature, and here the operator is the cheat.
func TestPacksRefuseTheOperatorsCheats(t *testing.T) {
	t.Parallel()
	r := newTrial(t, shortPacks)
	r.play(anyPurchase("ada"), anyPurchase("bo"))
	start := r.played[0].Before
	honest := r.played[0].Signed.Action
	alter := func(change func(*rules.Action)) rules.Action {
		a := r.played[1].Signed.Action
		a.Author = new(*a.Author)
		change(&a)
		return a
	}
	last, _, err := r.Sign(anyPurchase("cy"))
	check(t, err)

	const forged = rules.BadSignature
	for name, c := range map[string]struct {
		cheat rules.Action
		want  rules.Code
	}{
		"no cheat":         {alter(func(*rules.Action) {}), "ok"},
		"another owner":    {alter(func(a *rules.Action) { a.Author.Key = honest.Author.Key }), forged},
		"another serial":   {alter(func(a *rules.Action) { a.Author.Serial++ }), forged},
		"another quantity": {alter(func(a *rules.Action) { a.Params = map[string]int{"quantity": 9} }), forged},
		"no signature":     {alter(func(a *rules.Action) { a.Author.Signature = action.Signature{} }), forged},
		"a repeat":         {honest, Repeated},
	} {
		w, err := r.forcedPack(start, honest, c.cheat, last.Action)
		if rulestest.Code(err) != c.want || r.kit.Pack().Refuses(w) != (err != nil) {
			t.Errorf("%s: got %v, want %s from the circuit too", name, err, c.want)
		}
	}
}

// forcedPack has the operator sign actions in turn, legal or not, and packs them.
func (r *trial) forcedPack(start *game.Position, actions ...rules.Action) (game.Witness, error) {
	r.t.Helper()
	var forced []*game.Transition
	at := start
	for _, a := range actions {
		signed, err := at.Sign(a, r.Players[operator])
		check(r.t, err)
		next, _ := at.Force(signed, r.Players[operator])
		forced = append(forced, next)
		at = next.After
	}
	return rulestest.PackWitness(forced)
}

func TestRandomPlay(t *testing.T) {
	t.Parallel()
	circuittest.SkipIfShort(t)
	kit := rulestest.New(t, shortPacks)
	played := kit.Random(1, Actions(6))
	kit.CheckPacks(played)
	var witnesses []game.Witness
	for _, each := range played {
		witnesses = append(witnesses, each.Witness)
	}
	kit.Action().Tamper(witnesses...)
}

// The witness signs nothing during sales or claims, so only the scores stop it from erasing them.
func TestAnEarlierEndingScoresLess(t *testing.T) {
	t.Parallel()
	r := newTrial(t, shortPacks)
	r.play(anyPurchase("ada"), anyPurchase("bo"), drawing, tallying, claiming("bo", 2), closing)
	best := -1
	for _, played := range r.played {
		ended, err := played.Before.Preview(rules.Action{Seat: witness, Kind: action.Resign}, r.Players[witness])
		if err != nil {
			continue // during the tally
		}
		score := ended.After.Outcome().Scores[witness]
		if score <= best {
			t.Errorf("after %d actions it scores %d, and earlier %d", played.Before.Actions(), score, best)
		}
		best = score
	}
	if best != drawPoints+3 {
		t.Errorf("the last ending scores %d", best)
	}
}

func TestAPackRefusesAForgedDrawAndALateTicket(t *testing.T) {
	t.Parallel()
	r := newTrial(t, shortPacks)
	start := r.Position
	drawn, operatorParty, err := r.Sign(drawing)
	check(t, err)
	alone := drawn
	alone.Countersignature.Signature = drawn.Signature
	if w, _ := start.Pack([]action.Signed{alone}, []game.Digest{start.Digest()}); !r.kit.Pack().Refuses(w) {
		t.Error("a pack accepts a draw that the witness has not signed")
	}

	r.play(drawing)
	late, err := r.Position.Sign(anyPurchase(""), operatorParty)
	check(t, err)
	w, _ := start.Pack([]action.Signed{drawn, late}, []game.Digest{start.Digest(), r.Position.Digest()})
	if !r.kit.Pack().Refuses(w) {
		t.Error("a pack accepts a ticket after the draw")
	}
}
