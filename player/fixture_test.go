package player_test

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/nim"
	"github.com/turnfold/turnfold/player"
	"github.com/turnfold/turnfold/player/filejournal"
	"github.com/turnfold/turnfold/rules/arena"
	"github.com/turnfold/turnfold/rules/wolf"
)

var games = game.Games{arena.Game, wolf.Game, nim.Game, brawl, solo, book}

// A newJournal makes an empty journal of one kind.
type newJournal func(*testing.T) player.Journal

func inMemory(*testing.T) player.Journal { return new(player.MemoryJournal) }

func inFiles(t *testing.T) player.Journal { return filejournal.InHome(t.TempDir()) }

// eachJournal runs a test once with each kind of journal.
func eachJournal(t *testing.T, test func(*testing.T, newJournal)) {
	t.Run("memory", func(t *testing.T) { test(t, inMemory) })
	t.Run("files", func(t *testing.T) { test(t, inFiles) })
}

// A party is a player with a journal of its own, whose methods fail the test on an error.
type party struct {
	player.Player
	t       *testing.T
	journal newJournal
}

func newParty(t *testing.T, journal newJournal) party {
	key, err := action.GenerateKey(rand.Reader)
	check(t, err)
	me := player.Player{Signer: key, Journal: journal(t), Games: games}
	return party{Player: me, t: t, journal: journal}
}

// Red's archer can shoot either of blue's heroes.
const armies = `{"max_turns": 9, "pieces": [
	{"id": 1, "seat": 0, "x": 0, "y": 0, "unit": "archer"},
	{"id": 2, "seat": 1, "x": 0, "y": 40, "unit": "hero"},
	{"id": 3, "seat": 1, "x": 0, "y": 200, "unit": "hero"}]}`

// offer returns the parties to a match of Arena, and red's offer of it.
func offer(t *testing.T, journal newJournal, context string) (red, blue, umpire party, offered *game.Match) {
	red = newParty(t, journal)
	blue = newParty(t, journal)
	umpire = newParty(t, journal)
	setup, err := game.NewSetup(arena.Game, jsontext.Value(armies), rand.Reader)
	check(t, err)
	setup.Context = context
	setup.Referee = new(umpire.Signer.Public())
	view, err := red.Offer(t.Context(), setup)
	check(t, err)
	return red, blue, umpire, view.Match
}

// start is like offer, for a match to which both seats have consented.
func start(t *testing.T, journal newJournal, context string) (red, blue, umpire party, first *game.Match) {
	red, blue, umpire, offered := offer(t, journal, context)
	joined := blue.join(offered)
	return red, blue, umpire, red.act(joined, nil)
}

// clone returns the party with a copy of its journal, which knows nothing of what it signs later.
func (p party) clone() party {
	cloned := p
	cloned.Journal = p.journal(p.t)
	for _, name := range list(p.t, p.Journal, ".") {
		check(p.t, cloned.Journal.Write(p.t.Context(), name, read(p.t, p.Journal, name)))
	}
	return cloned
}

func (p party) join(m *game.Match) *game.Match {
	p.t.Helper()
	view, err := p.Join(p.t.Context(), m)
	check(p.t, err)
	return view.Match
}

func (p party) act(m *game.Match, typed *game.Typed) *game.Match {
	p.t.Helper()
	view, err := p.Act(p.t.Context(), m, typed)
	check(p.t, err)
	return view.Match
}

func (p party) refusesToAct(m *game.Match, typed *game.Typed, want error) (message string) {
	p.t.Helper()
	view, err := p.Act(p.t.Context(), m, typed)
	expect(p.t, err, want)
	if view != nil {
		p.t.Fatalf("got a view beside the error %v", err)
	}
	return err.Error()
}

func (p party) look(m *game.Match) *player.View {
	p.t.Helper()
	view, err := p.Look(p.t.Context(), m)
	check(p.t, err)
	return view
}

func (p party) matches() []player.RecordedMatch {
	p.t.Helper()
	matches, err := p.Matches(p.t.Context())
	check(p.t, err)
	return matches
}

func (p party) resume(sent *game.Match, hidden *game.Typed) error {
	_, err := p.Resume(p.t.Context(), sent, hidden)
	return err
}

func (p party) giveNotice(m *game.Match) error {
	_, err := p.GiveNotice(p.t.Context(), m, nil, func(*player.Notice) error { return nil })
	return err
}

func (p party) timeOut(m *game.Match) error {
	_, err := p.Timeout(p.t.Context(), m, nil)
	return err
}

var (
	pass   = &game.Typed{Kind: "pass"}
	resign = &game.Typed{Kind: action.Resign}
)

func shoot(target int) *game.Typed {
	return withFields("ranged", map[string]int{"piece": 1, "target": target})
}

func move(piece, x, y int) *game.Typed {
	return withFields("move", map[string]int{"piece": piece, "x": x, "y": y})
}

func withFields(kind string, fields map[string]int) *game.Typed {
	typed := &game.Typed{Kind: kind, Fields: map[string]jsontext.Value{}}
	for name, n := range fields {
		typed.Fields[name] = fmt.Append(nil, n)
	}
	return typed
}

func list(t *testing.T, journal player.Journal, folder string) []string {
	t.Helper()
	names, err := journal.List(t.Context(), folder)
	check(t, err)
	return names
}

func read(t *testing.T, journal player.Journal, name string) []byte {
	t.Helper()
	entry, err := journal.Open(t.Context(), name)
	check(t, err)
	data, err := io.ReadAll(entry)
	check(t, err)
	check(t, entry.Close())
	return data
}

func fileOf(t *testing.T, m *game.Match) []byte {
	t.Helper()
	text, err := m.Marshal()
	check(t, err)
	return text
}

func expectSameMatch(t *testing.T, got, want *game.Match) {
	t.Helper()
	if !bytes.Equal(fileOf(t, got), fileOf(t, want)) {
		t.Errorf("got the match\n%s\nwant\n%s", fileOf(t, got), fileOf(t, want))
	}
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
