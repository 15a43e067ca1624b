package player

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/rules/arena"
)

const armies = `{"max_turns": 9, "pieces": [
	{"id": 1, "seat": 0, "x": 0, "y": 0, "unit": "archer"},
	{"id": 2, "seat": 1, "x": 0, "y": 40, "unit": "hero"},
	{"id": 3, "seat": 1, "x": 0, "y": 200, "unit": "hero"}]}`

// A party is a desk in a home of its own.
type party struct {
	Desk
	t *testing.T
}

func newParty(t *testing.T) party {
	key, err := action.GenerateKey(rand.Reader)
	check(t, err)
	home := t.TempDir()
	set, err := keys.Open(home, keys.Local, keys.Options{})
	check(t, err)
	return party{Desk{Dir: filepath.Join(home, "matches"), Me: key, Games: game.Games{arena.Game}, Keys: set}, t}
}

// offer returns the parties to a match of Arena, and red's offer of it.
func offer(t *testing.T, context string) (red, blue, umpire party, file *game.Match) {
	red = newParty(t)
	blue = newParty(t)
	umpire = newParty(t)
	setup, err := game.NewSetup(arena.Game, jsontext.Value(armies), rand.Reader)
	check(t, err)
	setup.Context = context
	setup.Referee = new(umpire.Me.Public())
	table, err := red.Invite(setup)
	check(t, err)
	return red, blue, umpire, table.Match
}

// start is like offer, for a match to which both seats have consented.
func start(t *testing.T, context string) (red, blue, umpire party, file *game.Match) {
	red, blue, umpire, file = offer(t, context)
	table, err := blue.Join(file)
	check(t, err)
	return red, blue, umpire, red.act(table.Match, nil)
}

// copyHome returns the party in a copy of its home, which knows nothing of what it signs later.
func (p party) copyHome() party {
	copied := p
	copied.Dir = p.t.TempDir()
	check(p.t, os.CopyFS(copied.Dir, os.DirFS(p.Dir)))
	return copied
}

func (p party) act(file *game.Match, typed *game.Typed) *game.Match {
	p.t.Helper()
	table, err := p.Act(p.t.Context(), file, typed)
	check(p.t, err)
	return table.Match
}

func (p party) refusesToAct(file *game.Match, typed *game.Typed, want error) (message string) {
	p.t.Helper()
	_, err := p.Act(p.t.Context(), file, typed)
	expect(p.t, err, want)
	return err.Error()
}

func (p party) look(file *game.Match) *Table {
	p.t.Helper()
	table, err := p.Look(file)
	check(p.t, err)
	return table
}

func (p party) giveNotice(file *game.Match) error {
	_, err := p.GiveNotice(file, nil, func(*Notice) error { return nil })
	return err
}

func (p party) timeOut(file *game.Match) error {
	_, err := p.Timeout(p.t.Context(), file, nil)
	return err
}

var (
	pass   = &game.Typed{Kind: "pass"}
	resign = &game.Typed{Kind: action.Resign}
)

func shoot(target int) *game.Typed {
	fields := map[string]jsontext.Value{"piece": []byte("1"), "target": fmt.Append(nil, target)}
	return &game.Typed{Kind: "ranged", Fields: fields}
}

func move(piece, x, y int) *game.Typed {
	number := func(n int) jsontext.Value { return fmt.Append(nil, n) }
	fields := map[string]jsontext.Value{"piece": number(piece), "x": number(x), "y": number(y)}
	return &game.Typed{Kind: "move", Fields: fields}
}

func check(t *testing.T, err error) {
	t.Helper()
	expect(t, err, nil)
}

func expect(t *testing.T, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Fatalf("got error %v, want %v", err, want)
	}
}
