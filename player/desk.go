package player

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/gofrs/flock"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/rules"
)

var (
	// ErrNoSeat reports a party that has no part in a match, or can get none.
	ErrNoSeat = errors.New("not your match")
	// ErrWaiting reports a match in which somebody else must do something first.
	ErrWaiting = errors.New("waiting for another player")
)

// A Desk is where one party signs. Processes may share one.
type Desk struct {
	// Dir holds the records of every party of a home.
	Dir   string
	Me    action.Signer
	Games game.Games
	// Keys are needed in a game with secrets. The desk never makes any.
	Keys *keys.Set
	// BeforeConsent, if set, sees a match whose terms the party is about to sign. If it
	// fails, nothing is signed or recorded.
	BeforeConsent func(*Table) error
}

// Invite starts a match in which the party has seat 0. The setup has no players.
func (d Desk) Invite(setup game.Setup) (*Table, error) {
	g, err := d.Games.Find(setup.Game, setup.RulesVersion)
	if err != nil {
		return nil, err
	}
	return d.Join(&game.Match{Agreement: game.Agreement{Setup: setup, Consents: make([]*action.Signature, g.Seats)}})
}

// Join takes the next free seat, unless the party has one, and consents if all
// are taken.
func (d Desk) Join(file *game.Match) (*Table, error) {
	return d.contribute(file, "join", func(t *Table) error {
		if t.Seat < 0 {
			if _, err := NoticeTermsOf(file.Setup); err != nil {
				return err
			}
			if err := t.sit(); err != nil {
				return err
			}
		}
		return t.consent()
	})
}

// Act first gives what the party owes: its consent, or its countersignature. It
// then makes the action, if that is not nil. The action's seat is ignored.
func (d Desk) Act(ctx context.Context, file *game.Match, typed *game.Typed) (*Table, error) {
	return d.contribute(file, fingerprint(typed), func(t *Table) error {
		if t.Seat < 0 {
			return fmt.Errorf("%w: key %s has no seat in it", ErrNoSeat, d.Me.Public())
		}
		if err := t.consent(); err != nil {
			return err
		}
		if typed == nil || !strings.EqualFold(typed.Kind, action.Resign) {
			if err := t.countersign(); err != nil || typed == nil {
				return err
			}
		}
		if err := t.requireStarted(); err != nil {
			return err
		}
		mine := *typed
		mine.Seat = t.Seat
		a, err := t.Position.Parse(mine)
		if err != nil {
			return err
		}
		return t.play(ctx, a)
	})
}

// Look checks a file against the party's record, and signs nothing. The party may be
// nil, for a spectator.
func (d Desk) Look(file *game.Match) (t *Table, err error) {
	if d.Me == nil {
		return d.receive(file, nil)
	}
	err = d.withRecord(file, func(recorded *entry) error {
		if !d.isRefereeOf(file.Setup) {
			t, err = d.receive(file, recorded)
			return err
		}
		// A referee's record is of its timeout, which must not keep it from seeing the truth.
		t, err = d.receive(file, nil)
		if err == nil && recorded != nil && !Extends(file, &recorded.Match) {
			t.OtherTimeout = len(recorded.Match.Actions)
		}
		return err
	})
	return t, err
}

// withRecord calls use with the party's record of a match, or nil, while no other
// process can change it.
func (d Desk) withRecord(file *game.Match, use func(recorded *entry) error) (err error) {
	if err := os.MkdirAll(d.folder(), 0o700); err != nil {
		return err
	}
	lock := flock.New(d.folder() + ".lock")
	if err := lock.Lock(); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, lock.Unlock()) }()

	recorded, err := readEntry(d.path(file.Setup.Nonce))
	if err != nil {
		return err
	}
	return use(recorded)
}

// receive checks a file, and keeps what the home must not forget of it.
func (d Desk) receive(file *game.Match, recorded *entry) (*Table, error) {
	t, err := d.open(file, recorded)
	if errors.Is(err, ErrForked) {
		return nil, d.explainFork(&recorded.Match, file, err)
	} else if err != nil {
		return nil, err
	}
	if err := t.keepForReferee(); err != nil {
		return nil, err
	}
	if recorded == nil || t.Seat < 0 {
		return t, nil
	}
	if err := t.markIfForgotten(&recorded.Match); err != nil {
		return nil, err
	}
	return t, t.keepEnding(*recorded)
}

// keepEnding records an ending that another seat signed. That seat then cannot take it
// back, and the party has the file that a dispute needs. A timeout is left out, since
// the party may hold that the match goes on.
func (t *Table) keepEnding(recorded entry) error {
	if len(t.News) == 0 {
		return nil
	}
	outcome := t.Position.Outcome()
	if !outcome.Finished || *outcome.EndedBy == game.ByTimeout {
		return nil
	}
	recorded.Match = *t.Match
	return recorded.write(t.desk.path(t.Match.Setup.Nonce))
}

// contribute lets add extend a match, and records the result before it returns it.
// To repeat the latest request gives the latest result, and signs nothing anew.
func (d Desk) contribute(file *game.Match, request string, add func(*Table) error) (t *Table, err error) {
	input := fingerprint(file)
	err = d.withRecord(file, func(recorded *entry) error {
		repeated := recorded != nil && recorded.Request == request
		if repeated && recorded.Input == input {
			t, err = d.open(&recorded.Match, recorded)
			return err
		}
		t, err = d.receive(file, recorded)
		if err != nil {
			return err
		}
		err = add(t)
		_, illegal := errors.AsType[*game.Rejection](err)
		if repeated && (illegal || errors.Is(err, ErrWaiting)) && input == fingerprint(recorded.Match) {
			t, err = d.open(file, recorded) // The file already has the result.
			return err
		}
		if err != nil || !t.Changed {
			return err
		}
		signed := &entry{Seed: t.party.Seed, Secret: t.party.Secret, Match: *t.Match, Input: input, Request: request}
		return signed.write(d.path(file.Setup.Nonce))
	})
	return t, err
}

func (t *Table) sit() error {
	setup := &t.Match.Setup
	if len(setup.Players) >= t.Game.Seats {
		return fmt.Errorf("%w: all its seats are taken", ErrNoSeat)
	}
	if setup.Referee != nil && *setup.Referee == t.party.Public() {
		return fmt.Errorf("%w: its referee cannot also play", ErrNoSeat)
	}
	rand.Read(t.party.Seed[:])
	t.Seat, *setup, t.Changed, t.hasSeed = len(setup.Players), setup.Join(t.Game, t.party), true, true
	return t.begin()
}

func (t *Table) consent() (err error) {
	if t.Position == nil || t.Match.Consents[t.Seat] != nil {
		return nil
	}
	if err := t.requireRecord(); err != nil {
		return err
	}
	if t.desk.BeforeConsent != nil {
		if err := t.desk.BeforeConsent(t); err != nil {
			return err
		}
	}
	t.Match.Consents[t.Seat], err = t.Position.Consent(t.party)
	if err != nil {
		return err
	}
	t.Changed = true
	t.Consented = true
	return t.begin()
}

func (t *Table) countersign() error {
	sent := t.Match.Pending
	if sent == nil || t.Position.Countersigner(sent.Seat) != t.Seat {
		return nil
	}
	if err := t.requireRecord(); err != nil {
		return err
	}
	signed, err := t.Position.Countersign(*sent, t.party)
	if err != nil {
		return err
	}
	return t.append(t.Position.Apply(signed))
}

func (t *Table) play(ctx context.Context, a action.Action) error {
	if !isForfeit(a.Kind) {
		if err := t.requireRecord(); err != nil {
			return err
		}
		if sent := t.Match.Pending; sent != nil {
			return fmt.Errorf("%w: seat %d must countersign action %d", ErrWaiting, t.Position.Countersigner(sent.Seat), sent.Nonce)
		}
	}
	kind, _ := t.Game.Kind(a.Kind)
	if kind.Secret == rules.Hides {
		t.party.Secret = a.Secret
	}
	if err := t.Position.Check(a, t.party); err != nil {
		return err
	}
	signed, err := t.Position.Sign(a, t.party)
	if err != nil {
		return err
	}
	if kind.Rolls {
		t.Match.Pending = &signed
		t.Changed = true
		return nil
	}
	var prover *keys.Prover
	if kind.Secret != rules.Public {
		prover, err = t.desk.Keys.Prover(ctx, keys.ActionCircuit(t.Game))
		if err != nil {
			return err
		}
	}
	return t.append(t.Position.Prove(ctx, signed, t.party, prover))
}

func (t *Table) append(next *game.Transition, err error) error {
	if err != nil {
		return err
	}
	t.Match.Actions = append(t.Match.Actions, next.Signed)
	t.Match.Pending = nil
	t.Position = next.After
	t.News = append(t.News, next)
	t.Changed = true
	return nil
}
