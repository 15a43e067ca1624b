package player_test

import (
	"crypto/rand"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/player"
	"github.com/turnfold/turnfold/rules"
)

// A tally counts the pages that anyone has turned.
type tally struct {
	Pages rules.Int `bits:"8"`
}

// defineBrawl returns a game with every mechanism that bears on who signs next, and no other rules.
func defineBrawl(name string, seats int) *rules.Game {
	return rules.Define(rules.Definition[struct{}, tally, tally]{
		Outline: rules.Outline{
			Name: name, Version: 1, Seats: seats, Eliminates: seats > 1, Dice: 1,
			Params: []rules.Param{{Name: "for", Bits: 2}, {Name: "words", Bits: 4, Length: 2}},
			Kinds: []rules.Kind{
				{Name: "pass", EndsTurn: rules.Always},
				{Name: "roll", Rolls: true},
				{Name: "call"},
				{Name: "vote", Params: []string{"for"}, Sealed: true},
				{Name: "speak", Params: []string{"words"}, Sealed: true},
			},
		},
		Setup: func(*struct{}, *rules.Start[tally]) error { return nil },
		Step: func(s rules.Step, _ *tally) {
			s.When(s.Is("call")).AwaitAll()
			s.When(s.Is("vote")).SetScore(s.Seat(), s.Param("for"))
			s.When(s.IsLastReveal()).EndTurn()
		},
		View:     func(b *tally) tally { return *b },
		Describe: func(*tally) string { return "" },
		Narrate:  func(rules.Event, *tally, *tally) string { return "" },
	})
}

// book has an unsigned kind, which a game that eliminates cannot have.
var book = rules.Define(rules.Definition[struct{}, tally, tally]{
	Outline: rules.Outline{
		Name: "book", Version: 1, Seats: 2,
		Kinds: []rules.Kind{{Name: "pass", EndsTurn: rules.Always}, {Name: "turn_page", Unsigned: true}},
	},
	Setup: func(*struct{}, *rules.Start[tally]) error { return nil },
	Step: func(s rules.Step, b *tally) {
		rules.Set(s.When(s.Is("turn_page")), &b.Pages, b.Pages.Add(rules.Const(1)))
	},
	View:     func(b *tally) tally { return *b },
	Describe: func(*tally) string { return "" },
	Narrate:  func(rules.Event, *tally, *tally) string { return "" },
})

var (
	brawl = defineBrawl("brawl", 4)
	solo  = defineBrawl("solo", 1)

	roll = &game.Typed{Kind: "roll"}
	call = &game.Typed{Kind: "call"}
)

func vote(n int) *game.Typed { return withFields("vote", map[string]int{"for": n}) }

// offerOf returns the first seat's offer of a match with a context, and its referee.
func offerOf(t *testing.T, g *rules.Game, first party) (umpire party, offered *game.Match) {
	umpire = newParty(t, first.journal)
	setup, err := game.NewSetup(g, nil, rand.Reader)
	check(t, err)
	setup.Context = "cup"
	setup.Referee = new(umpire.Signer.Public())
	view, err := first.Offer(t.Context(), setup)
	check(t, err)
	return umpire, view.Match
}

// startBrawl returns a match to which all four seats have consented.
func startBrawl(t *testing.T, journal newJournal) (seats []party, umpire party, m *game.Match) {
	seats = []party{newParty(t, journal)}
	umpire, m = offerOf(t, brawl, seats[0])
	for len(seats) < brawl.Seats {
		joining := newParty(t, journal)
		m = joining.join(m)
		seats = append(seats, joining)
	}
	for _, seat := range seats {
		m = seat.act(m, nil)
	}
	return seats, umpire, m
}

// expel gives a notice, lets it run out on a simulated clock, and times out the awaited seat.
func (p party) expel(m *game.Match) *game.Match {
	p.t.Helper()
	check(p.t, p.giveNotice(m))
	time.Sleep(player.DefaultNoticePeriod)
	view, err := p.Timeout(p.t.Context(), m, nil)
	check(p.t, err)
	return view.Match
}

func (p party) breaksRule(m *game.Match, typed *game.Typed, want rules.Code) {
	p.t.Helper()
	_, err := p.Act(p.t.Context(), m, typed)
	if rejection, ok := errors.AsType[*game.Rejection](err); !ok || rejection.Code != want {
		p.t.Fatalf("got the error %v, want %s", err, want)
	}
}

func TestEachSeatSignsAnEntryBesideItsConsent(t *testing.T) {
	seats, _, m := startBrawl(t, inMemory)
	first := seats[0].look(m).Position
	for seat := range seats {
		check(t, first.CheckEntry(seat, m.EntryOf(seat)))
	}
	stripped := *m
	stripped.Entries = nil
	expectSameMatch(t, seats[2].look(&stripped).Match, m)
}

func TestOthersPlayOnAfterAResignationAndTwoTimeouts(t *testing.T) {
	withFakeClock(t, func(t *testing.T, journal newJournal) {
		seats, umpire, m := startBrawl(t, journal)
		if choices := seats[2].look(m).Choices(); len(choices) > 0 {
			t.Errorf("a seat that is not awaited may %v", choices)
		}
		seats[2].breaksRule(m, resign, rules.WrongTurn)
		m = seats[1].act(seats[0].act(m, pass), resign)

		// The next seat that is still in countersigns.
		m = seats[2].act(m, pass)
		m = seats[0].act(seats[3].act(m, pass), roll)
		expectWait(t, umpire.look(m), 2, player.ToCountersign)
		m = seats[2].act(m, nil)

		m = umpire.expel(m)
		expect(t, umpire.timeOut(m), player.ErrNoNotice)
		m = umpire.expel(seats[2].act(m, pass))
		if places := seats[1].look(m).Position.Outcome().Places; !slices.Equal(places, []int{3, 4, 1, 2}) {
			t.Errorf("the places are %v", places)
		}
	})
}

func TestASeatThatIsOutShieldsOnlyThoseWhoFollowedIt(t *testing.T) {
	withFakeClock(t, func(t *testing.T, journal newJournal) {
		seats, umpire, first := startBrawl(t, journal)
		expelled := umpire.expel(first)
		late := seats[0].act(first, pass)
		umpire.look(late)
		check(t, umpire.giveNotice(expelled))
		expect(t, umpire.giveNotice(late), player.ErrForked)

		// Seat 1 has gone on from the late move, and so cannot sign after the timeout.
		umpire.look(seats[1].clone().act(late, pass))
		expect(t, umpire.giveNotice(expelled), player.ErrAnswered)

		// That is no excuse once it has signed there too.
		m := seats[1].act(expelled, roll)
		check(t, umpire.giveNotice(seats[2].act(m, nil)))
	})
}

func TestARollThatATimeoutCutShortIsOwed(t *testing.T) {
	withFakeClock(t, func(t *testing.T, journal newJournal) {
		seats, umpire, first := startBrawl(t, journal)
		m := umpire.expel(seats[0].act(first, roll))
		seats[0].breaksRule(m, pass, rules.BadAction)

		m = seats[0].act(m, nil)
		expectWait(t, umpire.look(m), 2, player.ToCountersign)
		check(t, umpire.giveNotice(m))
		seats[0].act(seats[2].act(m, nil), pass)
	})
}

func TestAMoveChosenEarlyIsSealedAndRevealedByItself(t *testing.T) {
	eachJournal(t, func(t *testing.T, journal newJournal) {
		seats, _, first := startBrawl(t, journal)
		m := seats[0].act(first, call)
		for seat := 3; seat > 0; seat-- {
			seats[seat].act(m, vote(0))
			expectSameMatch(t, seats[seat].act(m, vote(seat)), m)
			if seats[seat].look(m).NeedsDecision() {
				t.Errorf("seat %d is asked to choose again", seat)
			}
		}
		m = seats[0].act(m, vote(2))
		for _, seat := range seats[1:] {
			m = seat.act(m, nil)
		}
		if strings.Contains(string(fileOf(t, m)), "vote") {
			t.Error("the file shows a move before the reveals")
		}
		view := seats[0].look(m)
		expectWait(t, view, 0, player.ToReveal)
		if choices := view.Choices(); len(choices) != 1 || choices[0].Kind != action.Resign {
			t.Errorf("a seat that must reveal is offered %v", choices)
		}

		seats[0].breaksRule(m, vote(1), rules.WrongTurn)
		m = seats[0].act(m, vote(2))
		for _, seat := range seats[1:] {
			m = seat.act(m, nil)
		}
		if scores := seats[0].look(m).Position.Outcome().Scores; !slices.Equal(scores, []int{2, 1, 2, 3}) {
			t.Errorf("the votes were %v", scores)
		}
	})
}

// sealTheRest has every seat but the first seal a move.
func sealTheRest(seats []party, m *game.Match) *game.Match {
	for _, seat := range seats[1:] {
		m = seat.clone().act(m, vote(0))
	}
	return m
}

func TestNoSealLeavesBeforeItsMoveIsRecorded(t *testing.T) {
	seats, _, first := startBrawl(t, inMemory)
	called := seats[0].act(first, call)
	seal := func(p party) (*player.View, error) { return p.Act(t.Context(), called, vote(3)) }
	failEachOperation(seats[0], seal, func(p party, sealed *game.Match) {
		p.refusesToAct(called, vote(1), player.ErrForked)
		revealed := p.act(sealTheRest(seats, sealed), nil).Actions
		if last := revealed[len(revealed)-1]; last.Params["for"] != 3 {
			t.Errorf("it revealed %v", last.Action)
		}
	})
}

func TestARestoredJournalSealsNoSecondMove(t *testing.T) {
	seats, _, first := startBrawl(t, inMemory)
	called := seats[0].act(first, call)
	speech := withFields("speak", nil)
	speech.Fields["words"] = []byte("[7,9]")
	for _, sealedMove := range []*game.Typed{vote(3), speech} {
		restored := seats[0].clone()
		sent := seats[0].clone().act(called, sealedMove)
		check(t, player.MarkRestored(t.Context(), restored.Journal))
		restored.refusesToAct(called, vote(1), player.ErrRolledBack)

		// A vote is among the game's choices, and a speech is not.
		if sealedMove == speech {
			expect(t, restored.resume(sent, nil), player.ErrRolledBack)
			expect(t, restored.resume(sent, vote(1)), player.ErrRolledBack)
			check(t, restored.resume(sent, speech))
		}
		check(t, restored.resume(sent, nil))
		restored.refusesToAct(called, vote(1), player.ErrForked)
		revealed := restored.act(sealTheRest(seats, sent), nil)
		expectWait(t, restored.look(revealed), 1, player.ToReveal)
	}
}

func TestASoloRefereeRollsOnceForOneCommitment(t *testing.T) {
	eachJournal(t, func(t *testing.T, journal newJournal) {
		alone := newParty(t, journal)
		umpire, offered := offerOf(t, solo, alone)
		if wait := alone.look(offered).Awaited(); !wait.Referee || wait.For != player.ToJoin {
			t.Errorf("it awaits %v", wait)
		}
		alone.refusesToAct(offered, roll, player.ErrWaiting)
		joined := umpire.join(offered)
		restored := umpire.clone()
		check(t, player.MarkRestored(t.Context(), restored.Journal))

		sent := alone.act(joined, roll)
		expect(t, umpire.giveNotice(sent), player.ErrWaiting)
		umpire.refusesToAct(sent, pass, player.ErrNoSeat)
		restored.refusesToAct(sent, nil, player.ErrRolledBack)
		rolled := umpire.act(sent, nil)
		check(t, restored.resume(rolled, nil))
		if view := umpire.look(sent); view.OtherTimeout != 0 {
			t.Errorf("the referee is said to have signed a timeout as action %d", view.OtherTimeout)
		}
		alone.act(rolled, pass)

		// The player now knows the referee's secret, and commits anew under the same nonce.
		cheat := alone
		cheat.Journal = journal(t)
		setup := joined.Setup
		setup.Players = nil
		again, err := cheat.Offer(t.Context(), setup)
		check(t, err)
		umpire.refusesToAct(cheat.act(again.Match, roll), nil, player.ErrForked)
	})
}

func TestAnyoneAddsAnUnsignedStep(t *testing.T) {
	reader := newParty(t, inMemory)
	_, offered := offerOf(t, book, reader)
	joined, err := newParty(t, inMemory).Join(t.Context(), offered)
	check(t, err)
	first := reader.act(joined.Match, nil)
	turned := newParty(t, inMemory).act(first, &game.Typed{Kind: "turn_page"})
	if m := reader.act(turned, pass); len(m.Actions) != 2 || reader.matches()[0].RolledBack {
		t.Error("the awaited seat took the step for a signature that it has forgotten")
	}
}

func TestALiveRoundNeedsOneChoiceFromEachSeat(t *testing.T) {
	tabs := startLive(t, inMemory, brawl, "{}")
	tabs[0].sign(call)
	settle(tabs...)
	for seat, b := range slices.Backward(tabs) {
		b.sign(vote(seat))
		tabs[seat] = b.party.follow(b.relay) // The choice outlasts a restart.
	}
	settle(tabs...)
	if scores := tabs[0].View().Position.Outcome().Scores; !slices.Equal(scores, []int{0, 1, 2, 3}) {
		t.Errorf("the votes were %v", scores)
	}

	// Seat 2 is timed out for its countersignature, and the roll goes to seat 3 by itself.
	tabs[1].sign(roll)
	settle(tabs[1])
	tabs[0].relay.timeOut(2)
	settle(tabs...)
	actions := tabs[2].View().Match.Actions
	if last := actions[len(actions)-1]; last.Kind != "roll" || !tabs[2].View().Position.IsOut(2) {
		t.Errorf("the last action is %v", last.Action)
	}
}
