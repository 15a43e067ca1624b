package player

import (
	"fmt"
	"slices"
	"time"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/rules"
)

// NoSeat is the seat of a referee or a spectator.
const NoSeat = -1

// A View is a match that has been checked, as one party sees it.
type View struct {
	// Match is what to send to the other parties. It holds nothing secret.
	Match *game.Match
	Game  *rules.Game
	// Position is the latest, or nil while a seat is free.
	Position *game.Position
	// Seat is the party's, or [NoSeat].
	Seat int
	// Recent are the actions since the party last signed, with any that it has just made.
	// They are not to be sent, since the witness of the party's own action may hold its secret.
	Recent []*game.Transition
	// Changed holds if the party has just added to the match.
	Changed bool
	// Consented holds if the party has just given its consent.
	Consented bool
	// Demand is that of the notice that the party, as referee, has just given.
	Demand *Demand
	// OtherTimeout is the number of a timeout that the party, as referee, has signed and
	// this match lacks, or 0.
	OtherTimeout int
	// Clock is how long a relay says that it gives a seat that is awaited. It is 0 if none is kept.
	Clock time.Duration

	party game.Party
	// chosen and sealed are as in the party's record.
	chosen, sealed *game.Typed
}

// Party returns the party with its seed and its secret, for [game.Position.Preview] and the
// like. Whatever is signed with it goes unrecorded, and must never be sent.
func (v *View) Party() game.Party { return v.party }

// A Wait is what a match needs next, and from whom.
type Wait struct {
	Seat int  `json:"seat"`
	For  Need `json:"for"`
	// Referee holds if it is the referee of a solo game who is awaited. The seat is then 1.
	Referee bool `json:"referee,omitzero"`
}

// partyName names whoever signs for a seat, which may be that of a solo game's referee.
func partyName(g *rules.Game, seat int) string {
	if seat == g.Seats {
		return "the referee"
	}
	return fmt.Sprint("seat ", seat)
}

// A Need is something that a seat can be awaited for.
type Need string

// The needs, in the order they first arise.
const (
	ToJoin        Need = "join"
	ToConsent     Need = "consent"
	ToAct         Need = "act"
	ToCountersign Need = "countersign"
	ToReveal      Need = "reveal"
)

// Awaited returns what the match needs next, or nil if it is over.
func (v *View) Awaited() *Wait {
	wait := func(seat int, need Need) *Wait { return &Wait{Seat: seat, For: need, Referee: seat == v.Game.Seats} }
	switch {
	case v.Position == nil:
		return wait(len(v.Match.Setup.Players), ToJoin)
	case !v.hasStarted():
		return wait(slices.Index(v.Match.Consents, nil), ToConsent)
	case v.Match.Pending != nil:
		return wait(v.Position.Countersigner(v.Match.Pending.Seat), ToCountersign)
	case v.Position.Outcome().Finished:
		return nil
	case v.Position.MustReveal(v.Position.Awaited()):
		return wait(v.Position.Awaited(), ToReveal)
	}
	return wait(v.Position.Awaited(), ToAct)
}

// NeedsDecision reports whether the party has an action to choose now, whether or not it is
// awaited yet. That is false once it has chosen a simultaneous move.
func (v *View) NeedsDecision() bool {
	wait := v.Awaited()
	if wait == nil || wait.For != ToAct {
		return false
	}
	return wait.Seat == v.Seat || (v.isChoosing() && v.chosen == nil)
}

// Chosen returns the party's move in a round of simultaneous moves, from when it is chosen
// until it is revealed, and otherwise nil. It is a secret.
func (v *View) Chosen() *game.Typed {
	switch {
	case v.isChoosing():
		return v.chosen
	case v.Position != nil && v.Position.MustReveal(v.Seat):
		return v.sealed
	}
	return nil
}

// isChoosing reports whether the party has yet to seal a move in this round.
func (v *View) isChoosing() bool {
	return v.Position != nil && slices.Contains(v.Position.Choosing(), v.Seat)
}

func (v *View) awaitsRefereeCommitment() bool {
	setup := v.Match.Setup
	return v.Game.RefereeRolls() && setup.Referee != nil && setup.RefereeCommitment == game.Digest{}
}

// hasStarted reports whether every seat is taken, and has consented.
func (v *View) hasStarted() bool {
	return v.Position != nil && !slices.Contains(v.Match.Consents, nil)
}

func (v *View) requireStarted() error {
	if v.hasStarted() {
		return nil
	}
	wait := v.Awaited()
	return fmt.Errorf("%w: %s has yet to %s", ErrWaiting, partyName(v.Game, wait.Seat), wait.For)
}

// Players returns the keys of those who have taken a seat so far, by seat.
func (v *View) Players() []action.PublicKey {
	var keys []action.PublicKey
	for _, seated := range v.Match.Setup.Players {
		keys = append(keys, seated.Key)
	}
	return keys
}

// Board shows the position to a person, or while a seat is free the board on offer.
func (v *View) Board() (string, error) {
	if v.Position != nil {
		return v.Position.Describe(), nil
	}
	return v.Game.DescribeStart(v.Match.Setup.Options)
}

// Choices lists the party's legal actions. The party need not have consented yet, since
// [Player.Act] does that first.
func (v *View) Choices() []rules.Choice {
	if v.Seat == NoSeat || v.Position == nil || v.Position.Outcome().Finished {
		return nil
	}
	for seat, consent := range v.Match.Consents {
		if consent == nil && seat != v.Seat {
			return nil
		}
	}
	var choices []rules.Choice
	// A reveal is owed, and not chosen.
	if v.Match.Pending == nil && !v.Position.MustReveal(v.Seat) {
		choices = v.Position.Choices(v.Seat, v.party)
	}
	resign := action.Action{Seat: v.Seat, Kind: action.Resign}
	if v.Position.Check(resign, v.party) == nil {
		choices = append(choices, rules.Choice{Action: resign})
	}
	return choices
}

// PublicChoices is [View.Choices] without the kinds that read the party's secret. To
// show which of those are legal would give the secret away.
func (v *View) PublicChoices() []rules.Choice {
	return slices.DeleteFunc(v.Choices(), func(c rules.Choice) bool {
		kind, _ := v.Game.Kind(c.Kind)
		return kind.Secret == rules.Reads || kind.ChangesSecret()
	})
}

// Secret shows the party what it has hidden, if anything.
func (v *View) Secret() (string, error) {
	if v.Position == nil {
		return "", nil
	}
	return v.Position.DescribeSecret(v.Seat, v.party)
}
