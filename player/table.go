package player

import (
	"fmt"
	"slices"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/rules"
)

// A Table is a match that has been checked, as one party sees it.
type Table struct {
	Match *game.Match
	Game  *rules.Game
	// Position is the latest, or nil while a seat is free.
	Position *game.Position
	// Seat is the party's, or −1.
	Seat int
	// News are the actions since the party last signed, with any it has just made.
	News []*game.Transition
	// Changed holds if the party has just added to the match, and Consented if that
	// includes its consent.
	Changed, Consented bool
	// Demand is that of the notice that the party, as referee, has just given.
	Demand *Demand
	// OtherTimeout is the number of a timeout that the party, as referee, has signed and
	// this file lacks, or 0.
	OtherTimeout int

	desk    Desk
	party   game.Party
	hasSeed bool
}

// open checks all of a file that the record does not vouch for.
func (d Desk) open(file *game.Match, recorded *entry) (t *Table, err error) {
	t = &Table{desk: d, party: game.Party{Signer: d.Me}}
	t.Match = &game.Match{Agreement: game.Agreement{Setup: file.Setup, Consents: slices.Clone(file.Consents)}, Actions: slices.Clip(file.Actions), Pending: file.Pending}
	known := 0
	if recorded != nil {
		t.Match, err = merge(&recorded.Match, file)
		if err != nil {
			return nil, err
		}
		t.party.Seed = recorded.Seed
		t.party.Secret = recorded.Secret
		t.hasSeed = true
		known = len(recorded.Match.Actions)
	}
	t.Game, err = d.Games.Find(file.Setup.Game, file.Setup.RulesVersion)
	if err != nil {
		return nil, err
	}
	t.Seat = slices.IndexFunc(file.Setup.Players, func(p game.Player) bool { return d.Me != nil && p.Key == d.Me.Public() })
	if err := t.begin(); err != nil {
		return nil, err
	}
	for i, a := range t.Match.Actions {
		apply := t.Position.Apply
		if i < known {
			apply = t.Position.Recall
		}
		next, err := apply(a)
		if err != nil {
			return nil, err
		}
		t.Position = next.After
		if i >= known {
			next.Witness.Advice = nil // which is most of its memory
			t.News = append(t.News, next)
		}
	}
	if t.Match.Pending != nil {
		err = t.Position.CheckSent(*t.Match.Pending)
	}
	return t, err
}

// begin checks as much of the agreement as there is yet, and finds the first position.
func (t *Table) begin() (err error) {
	m := t.Match
	own := t.desk.Keys.Verifier()
	if len(m.Actions) > 0 || m.Pending != nil || len(m.Consents) != t.Game.Seats || !slices.Contains(m.Consents, nil) {
		t.Position, err = m.Begin(t.desk.Games, own)
		return err
	}
	if len(m.Setup.Players) < t.Game.Seats {
		err = m.Setup.CheckOffer(t.desk.Games)
	} else {
		t.Position, err = m.Setup.Begin(t.desk.Games)
	}
	for seat, consent := range m.Consents {
		switch {
		case err != nil || consent == nil:
		case t.Position == nil:
			err = &game.Rejection{Code: rules.BadSetup, Reason: "it has a consent while a seat is free"}
		default:
			err = t.Position.CheckConsent(seat, consent)
		}
	}
	if err == nil {
		_, err = m.Setup.Verifier(t.Game, own)
	}
	return err
}

// requireRecord fails unless the home knows the seat's secrets, and all that it has signed.
func (t *Table) requireRecord() error {
	if !t.hasSeed {
		return fmt.Errorf("%w: this home did not join it, so it has none of the seat's secrets", ErrNoSeat)
	}
	rolledBack, err := t.desk.IsRolledBack(t.Match)
	if rolledBack {
		return fmt.Errorf("%w, since its record of the match is from a backup or an old copy", ErrRolledBack)
	}
	return err
}

func (t *Table) hasStarted() bool {
	return t.Position != nil && !slices.Contains(t.Match.Consents, nil)
}

func (t *Table) requireStarted() error {
	if t.hasStarted() {
		return nil
	}
	w := t.Awaited()
	return fmt.Errorf("%w: seat %d has yet to %s", ErrWaiting, w.Seat, w.For)
}

// A Wait is what a match needs next.
type Wait struct {
	Seat int  `json:"seat"`
	For  Need `json:"for"`
}

// A Need is something that a seat can be awaited for.
type Need string

// The needs, in the order they first arise.
const (
	ToJoin        Need = "join"
	ToConsent     Need = "consent"
	ToAct         Need = "act"
	ToCountersign Need = "countersign"
)

// Awaited returns what the match needs next, or nil if it is over.
func (t *Table) Awaited() *Wait {
	switch unsigned := slices.Index(t.Match.Consents, nil); {
	case t.Position == nil:
		return &Wait{len(t.Match.Setup.Players), ToJoin}
	case unsigned >= 0:
		return &Wait{unsigned, ToConsent}
	case t.Match.Pending != nil:
		return &Wait{t.Position.Countersigner(t.Match.Pending.Seat), ToCountersign}
	case t.Position.Outcome().Finished:
		return nil
	}
	return &Wait{t.Position.Awaited(), ToAct}
}

// Board shows the position to a person, or while a seat is free the board on offer.
func (t *Table) Board() (string, error) {
	if t.Position != nil {
		return t.Position.Describe(), nil
	}
	start, err := t.Game.Begin(t.Match.Setup.Options)
	if err != nil {
		return "", err
	}
	return t.Game.Describe(start.Board), nil
}

// PublicChoices is [Table.Choices] without the kinds that read the party's secret.
// Which of those are legal would give the secret away.
func (t *Table) PublicChoices() []rules.Choice {
	return slices.DeleteFunc(t.Choices(), func(c rules.Choice) bool {
		kind, _ := t.Game.Kind(c.Kind)
		return kind.Secret == rules.Reads
	})
}

// Choices lists the party's legal actions, counting on any consent that it owes.
func (t *Table) Choices() (choices []rules.Choice) {
	if t.Seat < 0 || t.Position == nil || t.Position.Outcome().Finished {
		return nil
	}
	for seat, consent := range t.Match.Consents {
		if consent == nil && seat != t.Seat {
			return nil
		}
	}
	if t.Match.Pending == nil {
		choices = t.Position.Choices(t.Seat, t.party)
	}
	return append(choices, rules.Choice{Action: action.Action{Seat: t.Seat, Kind: action.Resign}})
}

// Secret shows the party what it has hidden, if anything.
func (t *Table) Secret() (string, error) {
	if t.Position == nil {
		return "", nil
	}
	return t.Position.DescribeSecret(t.Seat, t.party)
}
