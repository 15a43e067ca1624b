package relay

import (
	"errors"
	"fmt"

	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/player/wire"
)

// limitLength ends a match before it is too long to prove. A seat that has used up its share of the actions is timed
// out, or it could escape a loss by acting on and on. A match that all have made long is nobody's fault, and is
// cancelled.
func (d *draft) limitLength() error {
	if d.stage() != wire.Playing {
		return nil
	}
	if len(d.Match.Actions) >= d.relay.MaxActions {
		reason := fmt.Sprintf("this server proves matches of up to %d actions", d.relay.MaxActions)
		return d.close(wire.Closing{Stage: wire.Cancelled, Reason: reason})
	}
	seat := d.awaited()
	if d.Match.Pending != nil || !d.hasUsedShare(seat) || !d.relay.isReferee(d.Match.Setup.Referee) {
		return nil
	}
	err := d.timeOut(seat)
	if _, isNotAllowed := errors.AsType[*game.Rejection](err); isNotAllowed {
		return nil
	}
	if err != nil {
		return err
	}
	return d.limitLength() // In a game that eliminates, the others play on.
}

// hasUsedShare allows a seat two thirds of the actions. A solo player has all but the one that the timeout needs.
func (d *draft) hasUsedShare(seat int) bool {
	share := d.relay.MaxActions * 2 / 3
	if d.isSolo() {
		share = d.relay.MaxActions - 1
	}
	if len(d.Match.Actions) < share {
		return false
	}
	made := 0
	for i := range d.Match.Actions {
		if d.Match.Actions[i].Seat == seat {
			made++
		}
	}
	return made >= share
}
