package relay

import (
	"errors"
	"fmt"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/player/wire"
	"github.com/turnfold/turnfold/server/internal/refereekey"
)

func (r *Relay) isReferee(named *action.PublicKey) bool {
	return named != nil && *named == r.Referee.Public()
}

// refereeAt returns the server as the referee of one table. Its seed serves no other setup: the server draws each
// table's ID, and a seat that is taken never changes its commitment.
func (r *Relay) refereeAt(id wire.TableID) game.Party {
	return game.Party{Signer: r.Referee, Seed: refereekey.Derive(r.Referee, "seed/"+tableKey(id))}
}

// countersign gives the referee's half of a solo game's roll.
func (d *draft) countersign(roll action.Signed) error {
	signed, err := d.position.Countersign(roll, d.relay.refereeAt(d.Match.Setup.Nonce))
	if err != nil {
		return err
	}
	return d.apply(signed)
}

// punishLateSeat times out the awaited seat. If the match cannot end in that way, it is cancelled.
func (d *draft) punishLateSeat() error {
	if d.isRestored {
		return d.cancelRestored()
	}
	late := d.awaited()
	if !d.HasBegun() || d.isUnspentAttempt() {
		return d.cancel(late, "did not come to the match in time")
	}
	if !d.relay.isReferee(d.Match.Setup.Referee) {
		return d.cancel(late, "stopped playing, and the server is not the referee")
	}
	err := d.timeOut(late)
	if rejection, ok := errors.AsType[*game.Rejection](err); ok {
		return d.cancel(late, "stopped playing where the rules allow no timeout: "+rejection.Reason)
	}
	if err != nil {
		return err
	}
	return d.limitLength()
}

func (d *draft) timeOut(seat int) error {
	referee := d.relay.refereeAt(d.Match.Setup.Nonce)
	signed, err := d.position.Sign(action.Action{Seat: seat, Kind: action.Timeout}, referee)
	if err != nil {
		return err
	}
	return d.apply(signed)
}

func (d *draft) cancel(late int, fault string) error {
	reason := fmt.Sprintf("%s %s", d.Offer.Seats[late].Name, fault)
	return d.close(wire.Closing{Stage: wire.Cancelled, Reason: reason, Late: &late})
}
