package player

import "github.com/turnfold/turnfold/game"

// A draft is a checked match to which a party is adding. What it signs is not recorded
// yet, so its view must not reach the caller until its record has been written.
type draft struct {
	*View
	player Player
	// hasSeed holds if the party's seed is from its record, or has just been drawn.
	hasSeed bool
	// hasNewChoice holds if the action that the party will sign next is not the recorded one.
	hasNewChoice bool
	live         liveRecord
}

// newDraft returns a draft that will add to m itself. It has no game or position yet.
func (p Player) newDraft(m *game.Match) *draft {
	return &draft{View: &View{Match: m, Seat: p.seatIn(m), party: game.Party{Signer: p.Signer}}, player: p}
}

// continueFrom takes from a record all that the party keeps to itself.
func (d *draft) continueFrom(r *record) {
	d.party.Seed = r.Seed
	d.party.Secret = r.Secret
	d.chosen = r.Chosen
	d.sealed = r.Sealed
	d.live = r.Live
	d.hasSeed = true
}

// rollingSeat returns the seat for which the party gives halves of rolls, or [NoSeat]. The
// referee of a solo game has the one after the player's.
func (d *draft) rollingSeat() int {
	if d.Game.RefereeRolls() && d.player.isRefereeOf(d.Match) {
		return d.Game.Seats
	}
	return d.Seat
}

func (d *draft) needsRecording() bool { return d.Changed || d.hasNewChoice }

// record returns what the party must keep of the draft.
func (d *draft) record() *record {
	return &record{
		Seed:   d.party.Seed,
		Secret: d.party.Secret,
		Match:  *d.Match,
		Chosen: d.chosen,
		Sealed: d.sealed,
		Live:   d.live,
	}
}
