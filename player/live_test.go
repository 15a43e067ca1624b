package player_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/nim"
	"github.com/turnfold/turnfold/player"
	"github.com/turnfold/turnfold/player/wire"
	"github.com/turnfold/turnfold/rules/arena"
)

var take = &game.Typed{Kind: "take", EndTurn: true}

func TestALiveMatchNeedsNothingButDecisions(t *testing.T) {
	eachJournal(t, func(t *testing.T, journal newJournal) {
		red, blue := startLiveArena(t, journal)
		expectWait(t, blue.View(), 0, player.ToAct)

		red.sign(move(1, 5, 0))
		red.sign(shoot(3))
		if got := len(red.Outbox()); got != 2 {
			t.Fatalf("red has %d events to send, want both", got)
		}
		settle(red, blue)
		blue.sign(resign)
		settle(red, blue)

		published := red.Table().Match
		last, err := published.Replay(games, nil, nil)
		check(t, err)
		if last.Actions() != 3 || *last.Outcome().Winner != 0 {
			t.Errorf("after %d actions the outcome is %v", last.Actions(), last.Outcome())
		}
		expectSameMatch(t, red.View().Match, &published)
		expectSameMatch(t, blue.party.matches()[0].Match, &published)
	})
}

func TestAnOfferThatIsNotAcceptedGetsNothing(t *testing.T) {
	players := []party{newParty(t, inMemory), newParty(t, inMemory)}
	r := newRelay(t, arena.Game, armies, players...)
	for seat, p := range players {
		live, err := p.Follow(t.Context(), player.Relay{Table: r.id}, func(wire.Offer) error { return io.EOF })
		check(t, err)
		expect(t, live.Receive(t.Context(), r.update(0)), io.EOF)
		if len(live.Outbox()) > 0 || len(p.matches()) > 0 {
			t.Errorf("seat %d was taken", seat)
		}
	}
}

func TestWhatWasNotConfirmedIsSentAgainAfterARestart(t *testing.T) {
	red, blue := startLiveArena(t, inMemory)
	red.sign(shoot(2))
	reloaded := red.party.follow(red.relay)
	expect(t, reloaded.Act(t.Context(), *shoot(3)), player.ErrWaiting)
	settle(reloaded, blue)
	if actions := blue.View().Match.Actions; len(actions) != 1 || actions[0].Params["target"] != 2 {
		t.Errorf("the match has %v", actions)
	}
}

func TestAnActionIsSignedOnceUntilItIsAcknowledged(t *testing.T) {
	red, blue := startLiveArena(t, inMemory)
	pass := game.Typed{Kind: "pass"}
	check(t, red.ActOnce(t.Context(), pass))
	settle(red, blue)
	blue.sign(&pass)
	settle(red, blue)

	// To pass is legal again, and the caller has been killed and run anew.
	red = red.party.follow(red.relay)
	check(t, red.ActOnce(t.Context(), pass))
	if !red.IsRepeat(pass) || len(red.Outbox()) > 0 {
		t.Fatalf("the repeat gave %+v", red.Outbox())
	}
	check(t, red.Acknowledge(t.Context()))
	red = red.party.follow(red.relay)
	check(t, red.ActOnce(t.Context(), pass))
	if len(red.Outbox()) != 1 {
		t.Fatalf("a new pass gave %+v", red.Outbox())
	}

	// An action that lost its place was never made.
	red.relay.timeOut(0)
	check(t, red.receive())
	if red.IsRepeat(pass) {
		t.Error("an action that was dropped counts as made")
	}
}

func TestTwoTabsSignOneHistory(t *testing.T) {
	red, blue := startLiveArena(t, inMemory)
	other := red.party.follow(red.relay)
	red.sign(shoot(2))
	expect(t, other.Act(t.Context(), *shoot(3)), player.ErrWaiting)
	settle(other, blue, red)
	expectSameMatch(t, other.View().Match, red.View().Match)
	expectWait(t, other.View(), 0, player.ToAct)
}

// Each lie is told to blue, after red's move, red's attack and blue's countersignature.
// The cheat is red's journal from before those.
var lies = map[string]func(honest *relay, cheat party) *relay{
	"an altered action": func(honest *relay, _ party) *relay {
		lying := honest.branch(len(honest.events))
		forged := *lying.events[len(lying.events)-1].Action
		forged.Nonce++
		lying.publish(wire.Event{Action: &forged})
		return lying
	},
	"a resignation that nobody signed": func(honest *relay, _ party) *relay {
		lying := honest.branch(len(honest.events))
		lying.publish(wire.Event{Action: &action.Signed{Nonce: 3, Action: action.Action{Seat: 1, Kind: action.Resign}}})
		return lying
	},
	"a gap": func(honest *relay, _ party) *relay {
		lying := honest.branch(len(honest.events))
		lying.timeOut(0)
		lying.events[len(lying.events)-1].Number++
		return lying
	},
	"a rewind": func(honest *relay, _ party) *relay { return honest.branch(len(honest.events) - 2) },
	"a result before the end": func(honest *relay, _ party) *relay {
		lying := honest.branch(len(honest.events))
		lying.publish(wire.Event{Closed: &wire.Closing{Stage: wire.Counted}})
		return lying
	},
	"another attack in place of the first": func(honest *relay, cheat party) *relay {
		lying := honest.branch(len(honest.events) - 3)
		red := cheat.follow(lying)
		red.sign(move(1, 5, 0))
		red.sign(shoot(2))
		lying.publish(red.Outbox()...)
		return lying
	},
	"a timeout in place of a confirmed action": func(honest *relay, _ party) *relay {
		lying := honest.branch(len(honest.events) - 2)
		lying.timeOut(1)
		return lying
	},
}

func TestALyingRelayIsCaughtWithOrWithoutARestart(t *testing.T) {
	red, blue := startLiveArena(t, inMemory)
	cheat := red.party.clone()
	red.sign(move(1, 5, 0))
	red.sign(shoot(3))
	settle(red, blue)
	truth := blue.party.matches()[0].Match

	for name, lie := range lies {
		lying := lie(red.relay, cheat.clone())
		connected := blue
		connected.relay = lying
		for _, b := range []tab{connected, blue.party.open(lying)} {
			if err := b.receive(); !errors.Is(err, player.ErrRelay) || len(b.Outbox()) > 0 {
				t.Errorf("%s gave the error %v, and %d events to send", name, err, len(b.Outbox()))
			}
		}
		expectSameMatch(t, blue.party.matches()[0].Match, truth)
	}
}

func TestARelayCannotReorderActionsOrChangeTheSetup(t *testing.T) {
	tabs := startLive(t, inMemory, nim.Game, `{"heap": 9}`)
	for _, b := range tabs {
		b.sign(take)
		settle(tabs...)
	}
	honest := tabs[0].relay
	count := len(honest.events)

	reordered := honest.branch(count - 2)
	reordered.publish(honest.events[count-1], honest.events[count-2])
	expect(t, newParty(t, inMemory).open(reordered).receive(), player.ErrRelay)

	changed := honest.branch(1)
	offered := *changed.events[0].Offer
	offered.Setup.Options = []byte(`{"heap":1}`)
	changed.events[0].Offer = &offered
	expect(t, tabs[0].party.open(changed).receive(), player.ErrRelay)

	elsewhere := honest.branch(count)
	elsewhere.id[0]++
	expect(t, newParty(t, inMemory).open(elsewhere).receive(), player.ErrRelay)
}

func TestATimeoutTakesThePlaceOfAnActionThatCameTooLate(t *testing.T) {
	red, blue := startLiveArena(t, inMemory)
	red.sign(move(1, 5, 0))
	red.sign(shoot(3))
	red.relay.timeOut(0)
	settle(red, blue)
	if outcome := red.View().Position.Outcome(); *outcome.EndedBy != game.ByTimeout {
		t.Errorf("it ended by %s", *outcome.EndedBy)
	}
	expectSameMatch(t, red.party.matches()[0].Match, blue.View().Match)
}

func TestAResignationThatLosesARaceIsSignedAgain(t *testing.T) {
	red, blue := startLiveArena(t, inMemory)
	red.sign(shoot(2))
	red.relay.publish(red.Outbox()...)
	check(t, blue.receive())
	red.sign(resign)
	settle(blue, red)

	last := blue.View().Position
	if last.Actions() != 2 || *last.Outcome().Winner != 1 {
		t.Errorf("after %d actions the outcome is %v", last.Actions(), last.Outcome())
	}
}

func TestAKeyAloneCarriesOnOnlyAMatchWithNoSeed(t *testing.T) {
	tabs := startLive(t, inMemory, nim.Game, `{"heap": 9}`)
	terminal := tabs[0].party
	terminal.Journal = inMemory(t)
	devices := []tab{terminal.follow(tabs[0].relay), tabs[1], tabs[0], tabs[1]}
	for _, b := range devices {
		b.sign(take)
		settle(devices...)
	}
	if got := tabs[1].View().Position.Actions(); got != len(devices) {
		t.Errorf("the match has %d actions", got)
	}

	red, blue := startLiveArena(t, inMemory)
	red.sign(shoot(2))
	settle(red)
	terminal = blue.party
	terminal.Journal = inMemory(t)
	watching := terminal.follow(red.relay)
	expect(t, watching.Blocked(), player.ErrNoSeat)
	if len(watching.Outbox()) > 0 {
		t.Error("it countersigned with no seed")
	}
}

func TestAMatchIsPlayedFromOneJournalAtATime(t *testing.T) {
	red, browser := startLiveArena(t, inMemory)
	table := red.relay.id
	file, err := browser.party.HandOver(t.Context(), table)
	check(t, err)
	terminal := browser.party
	terminal.Journal = inMemory(t)
	takeOver := func(p party, file []byte) error {
		_, err := p.TakeOver(t.Context(), bytes.NewReader(file))
		return err
	}
	expect(t, takeOver(red.party, file), player.ErrNoSeat)
	expect(t, takeOver(browser.party, file), player.ErrHandedOver)
	check(t, takeOver(terminal, file))

	red.sign(shoot(2))
	settle(red, browser)
	expect(t, browser.Blocked(), player.ErrHandedOver)
	settle(terminal.open(red.relay), red, browser)
	expectWait(t, red.View(), 0, player.ToAct)

	// The old file must not take the journal back to before its countersignature.
	check(t, takeOver(terminal, file))
	expectSameMatch(t, terminal.matches()[0].Match, red.View().Match)

	back, err := terminal.HandOver(t.Context(), table)
	check(t, err)
	check(t, takeOver(browser.party, back))
	red.sign(pass)
	settle(red)
	browser.party.follow(red.relay).sign(pass)
}

func TestAnOldCopyOfAJournalSignsNothingLive(t *testing.T) {
	red, blue := startLiveArena(t, inMemory)
	old := blue.party.clone()
	red.sign(shoot(2))
	settle(red, blue)
	red.sign(pass)
	settle(red, blue)

	expect(t, old.follow(red.relay).Act(t.Context(), *pass), player.ErrRolledBack)
	check(t, old.resume(blue.View().Match, nil))
	old.follow(red.relay).sign(pass)
}

func TestALiveCountersignatureSurvivesAnyFault(t *testing.T) {
	red, blue := startLiveArena(t, inMemory)
	red.sign(shoot(2))
	settle(red)
	for _, persists := range []bool{false, true} {
		for failAt := 1; ; failAt++ {
			cloned := blue.party.clone()
			faulty := &faultyJournal{Journal: cloned.Journal, persists: persists}
			cloned.Journal = faulty
			b := cloned.open(red.relay)
			faulty.failAt = faulty.operations + failAt
			err := b.receive()
			if faulty.operations < faulty.failAt {
				check(t, err)
				break
			}
			if !errors.Is(err, errFault) || len(b.Outbox()) > 0 {
				t.Fatalf("operation %d failed with %v, and left %d events to send", failAt, err, len(b.Outbox()))
			}
			check(t, b.receive())
			expectSameMatch(t, cloned.matches()[0].Match, b.View().Match)
			expectWait(t, b.View(), 0, player.ToAct)
		}
	}
}

// A meteredJournal counts the bytes that are read and written.
type meteredJournal struct {
	player.MemoryJournal
	bytes int
}

func (j *meteredJournal) Write(ctx context.Context, name string, data []byte) error {
	j.bytes += len(data)
	return j.MemoryJournal.Write(ctx, name, data)
}

func (j *meteredJournal) Open(ctx context.Context, name string) (io.ReadCloser, error) {
	entry, err := j.MemoryJournal.Open(ctx, name)
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(entry)
	j.bytes += len(data)
	return io.NopCloser(bytes.NewReader(data)), err
}

func TestLateActionsCostTheJournalNoMoreThanEarlyOnes(t *testing.T) {
	const stretch = 32
	tabs := startLive(t, func(*testing.T) player.Journal { return new(meteredJournal) }, nim.Game, `{"heap": 999}`)
	meter := tabs[0].party.Journal.(*meteredJournal)
	var costs []int
	for range 3 {
		meter.bytes = 0
		for i := range stretch {
			tabs[i%2].sign(take)
			settle(tabs...)
		}
		costs = append(costs, meter.bytes)
	}
	if first := costs[0]; slices.Max(costs) > first+first/20 {
		t.Errorf("successive stretches cost %v bytes", costs)
	}

	whole := tabs[1].View().Match
	expectSameMatch(t, tabs[0].party.matches()[0].Match, whole)
	expectSameMatch(t, tabs[0].party.follow(tabs[0].relay).View().Match, whole)

	names := list(t, meter, ".")
	check(t, meter.Delete(t.Context(), names[len(names)-1]))
	if _, err := tabs[0].party.Matches(t.Context()); err == nil {
		t.Error("a record that has lost a page was read")
	}
}

// Tabs are opened, closed and left behind at random, and some actions are never sent.
func TestRestartsAndSpareTabsNeverSplitAHistory(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	tabs := startLive(t, inMemory, nim.Game, `{"heap": 40}`)
	r := tabs[0].relay
	tabs = append(tabs, tabs[0].party.follow(r), tabs[1].party.follow(r))
	for tabs[0].View().Awaited() != nil {
		i := random.IntN(len(tabs))
		if random.IntN(8) == 0 {
			tabs[i] = tabs[i].party.follow(r)
		}
		err := tabs[i].Act(t.Context(), game.Typed{Kind: "take", EndTurn: random.IntN(2) == 0})
		if _, isOutOfTurn := errors.AsType[*game.Rejection](err); !isOutOfTurn {
			check(t, err)
		}
		if random.IntN(2) == 0 {
			settle(tabs[i])
		}
	}
	settle(tabs...)
	for _, b := range tabs {
		expectSameMatch(t, b.View().Match, new(tabs[0].Table().Match))
	}
}

func FuzzTakeOver(f *testing.F) {
	f.Add([]byte(`{"format": "turnfold-handover", "version": 1}`))
	f.Fuzz(func(t *testing.T, file []byte) {
		stranger := newParty(t, inMemory)
		if _, err := stranger.TakeOver(t.Context(), bytes.NewReader(file)); err == nil {
			t.Error("a key that was made just now took a match over")
		}
	})
}
