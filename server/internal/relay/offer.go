package relay

import (
	"crypto/rand"
	mathrand "math/rand/v2"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/competition/offer"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/player/wire"
	"github.com/turnfold/turnfold/rules"
)

// Limits on one player's tables in a competition.
const (
	maxUnderWay = 8
	// maxWithoutResult keeps a player who resigns at once, again and again, from filling the server.
	maxWithoutResult = 32
)

// CheckRoom fails unless the server can host another match of a competition for a player.
func (r *Relay) CheckRoom(c competition.Competition, player action.PublicKey) error {
	g, err := r.Games.Find(c.Game, c.RulesVersion)
	if err != nil {
		return err
	}
	if offer.DefaultOptions(c, g) == nil {
		return httpapi.Errorf(httpapi.CodeNotLive, "%s pins no setup for the server to offer", c.ID)
	}
	if g.RefereeRolls() && !r.isReferee(c.Referee) {
		const message = "a solo game takes its seed from the referee, and in %s that is not this server"
		return httpapi.Errorf(httpapi.CodeNotLive, message, c.ID)
	}
	if r.open.size() >= r.MaxTables {
		return httpapi.Errorf(httpapi.CodeQueueFull, "the server has its limit of %d live matches", r.MaxTables)
	}
	return checkTablesOfPlayer(r.open.of(c.ID, player))
}

func checkTablesOfPlayer(tables []*Table) error {
	underWay := 0
	for _, t := range tables {
		if t.current().isUnderWay() {
			underWay++
		}
	}
	if underWay >= maxUnderWay {
		const message = "a player may be in %d matches at once; finish one"
		return httpapi.Errorf(httpapi.CodeTooManyTables, message, maxUnderWay)
	}
	if len(tables) >= maxWithoutResult {
		const message = "%d of this player's matches have no result yet; wait until one is proved"
		return httpapi.Errorf(httpapi.CodeTooManyTables, message, len(tables))
	}
	return nil
}

// Playing returns how many matches two players have with each other that may yet count.
func (r *Relay) Playing(competition string, a, b action.PublicKey) int {
	playing := 0
	for _, t := range r.open.of(competition, a) {
		if t.SeatOf(&b) >= 0 {
			playing++
		}
	}
	return playing
}

// IsOpen reports whether a table has yet to close.
func (r *Relay) IsOpen(id wire.TableID) bool { return r.open.get(id) != nil }

// Awaiting returns a table to which a player has yet to consent, or nil. The player may never have heard of it.
func (r *Relay) Awaiting(competition string, player action.PublicKey) *wire.TableID {
	for _, t := range r.open.of(competition, player) {
		if s := t.current(); s.Closing == nil && s.Match.Consents[t.SeatOf(&player)] == nil {
			return &t.id
		}
	}
	return nil
}

// Offer stores a new table for some players, in the order of their seats.
func (r *Relay) Offer(c competition.Competition, seats []wire.Occupant) (wire.TableID, error) {
	setup, err := r.newSetup(c, seats[0].Key)
	if err != nil {
		return wire.TableID{}, err
	}
	first := wire.Offer{Competition: c.ID, Setup: setup, Seats: seats}
	if r.isReferee(setup.Referee) {
		first.ClockSeconds = int(c.Clock() / time.Second)
	}
	d := draft{relay: r}
	if err := d.add(wire.Event{Offer: &first}); err != nil {
		return wire.TableID{}, err
	}
	d.writes = append(d.writes, openRows.Put(tableKey(setup.Nonce), setup.Nonce))
	if err := d.commit(); err != nil {
		return wire.TableID{}, err
	}
	r.open.add(r.newTable(d.state, time.Now()))
	return setup.Nonce, nil
}

func (r *Relay) newSetup(c competition.Competition, first action.PublicKey) (game.Setup, error) {
	g, err := r.Games.Find(c.Game, c.RulesVersion)
	if err != nil {
		return game.Setup{}, err
	}
	setup, err := game.NewSetup(g, chooseOptions(c, g), rand.Reader)
	if err != nil {
		return game.Setup{}, err
	}
	setup, err = offer.Complete(c, g, setup, first)
	if err != nil || !g.RefereeRolls() {
		return setup, err
	}
	return setup.WithReferee(g, r.refereeAt(setup.Nonce)), nil
}

// chooseOptions draws one of the setups that a competition pins.
func chooseOptions(c competition.Competition, g *rules.Game) jsontext.Value {
	if len(c.Setups) == 0 {
		return offer.DefaultOptions(c, g)
	}
	return c.Setups[mathrand.IntN(len(c.Setups))]
}
