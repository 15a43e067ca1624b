package player_test

import (
	"crypto/rand"
	"slices"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/player"
	"github.com/turnfold/turnfold/player/wire"
	"github.com/turnfold/turnfold/rules"
	"github.com/turnfold/turnfold/rules/arena"
)

// A relay numbers whatever it is given, and checks nothing, so a test can make it lie.
type relay struct {
	t       *testing.T
	id      wire.TableID
	referee party
	events  []wire.Event
}

// newRelay returns a relay that has offered a match to the players.
func newRelay(t *testing.T, g *rules.Game, options string, players ...party) *relay {
	setup, err := game.NewSetup(g, jsontext.Value(options), rand.Reader)
	check(t, err)
	r := &relay{t: t, id: setup.Nonce, referee: newParty(t, inMemory)}
	setup.Context = "cup"
	setup.Referee = new(r.referee.Signer.Public())
	offered := wire.Offer{Competition: "cup", Setup: setup}
	for _, p := range players {
		offered.Seats = append(offered.Seats, wire.Occupant{Key: p.Signer.Public()})
	}
	r.publish(wire.Event{Offer: &offered})
	return r
}

func (r *relay) publish(events ...wire.Event) {
	for _, event := range events {
		event.Number = len(r.events) + 1
		r.events = append(r.events, event)
	}
}

func (r *relay) update(after int) wire.Update {
	return wire.Update{Events: r.events[min(after, len(r.events)):], Last: len(r.events)}
}

// branch returns a relay that has only the first so many events.
func (r *relay) branch(events int) *relay {
	branched := *r
	branched.events = slices.Clone(r.events[:events])
	return &branched
}

// timeOut has the referee time out a seat at the relay's latest position.
func (r *relay) timeOut(seat int) {
	r.t.Helper()
	spectator := r.referee
	spectator.Signer = nil
	position := spectator.follow(r).View().Position
	signed, err := position.Sign(action.Action{Seat: seat, Kind: action.Timeout}, game.Party{Signer: r.referee.Signer})
	check(r.t, err)
	r.publish(wire.Event{Action: &signed})
}

// A tab is one [player.Live] of a party's.
type tab struct {
	*player.Live
	party party
	relay *relay
}

func acceptAny(wire.Offer) error { return nil }

// open returns a tab that has received nothing.
func (p party) open(r *relay) tab {
	p.t.Helper()
	live, err := p.Follow(p.t.Context(), player.Relay{Server: "https://relay.example", Table: r.id}, acceptAny)
	check(p.t, err)
	return tab{Live: live, party: p, relay: r}
}

// follow returns a tab that has received all that the relay has, and sent nothing.
func (p party) follow(r *relay) tab {
	p.t.Helper()
	opened := p.open(r)
	check(p.t, opened.receive())
	return opened
}

func (b tab) receive() error { return b.Receive(b.party.t.Context(), b.relay.update(b.After())) }

// sign makes an action, and does not send it.
func (b tab) sign(typed *game.Typed) {
	b.party.t.Helper()
	check(b.party.t, b.Act(b.party.t.Context(), *typed))
}

// settle lets the tabs receive and send until none has more to say.
func settle(tabs ...tab) {
	t := tabs[0].party.t
	t.Helper()
	for isQuiet := false; !isQuiet; {
		isQuiet = true
		for _, b := range tabs {
			check(t, b.receive())
			isQuiet = isQuiet && len(b.Outbox()) == 0
			b.relay.publish(b.Outbox()...)
		}
	}
}

// startLive returns the tabs of a live match to which every seat has consented.
func startLive(t *testing.T, journal newJournal, g *rules.Game, options string) []tab {
	var players []party
	for range g.Seats {
		players = append(players, newParty(t, journal))
	}
	r := newRelay(t, g, options, players...)
	var tabs []tab
	for _, p := range players {
		tabs = append(tabs, p.open(r))
	}
	settle(tabs...)
	return tabs
}

func startLiveArena(t *testing.T, journal newJournal) (red, blue tab) {
	tabs := startLive(t, journal, arena.Game, armies)
	return tabs[0], tabs[1]
}

func expectWait(t *testing.T, view *player.View, seat int, need player.Need) {
	t.Helper()
	want := player.Wait{Seat: seat, For: need}
	if got := view.Awaited(); got == nil || *got != want {
		t.Fatalf("it awaits %v, want %v", got, want)
	}
}
