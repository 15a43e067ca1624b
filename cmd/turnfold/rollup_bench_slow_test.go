//go:build slow

package main_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/rules/arena"
)

// A league is 100 players, whose matches are played by bots on one board.
type league struct {
	user
	players []action.Signer
	options jsontext.Value
	random  *rand.Rand
	bytes   *rand.ChaCha8
}

const (
	leagueContext      = "league/1"
	leaguePlayers      = 100
	leagueMatchActions = 90
)

func newLeague(u user) *league {
	l := &league{user: u, bytes: rand.NewChaCha8([32]byte{})}
	l.random = rand.New(l.bytes)
	// A board on which bots would play for longer leaves room for each match to have its length.
	long, _, err := game.Simulation{Game: arena.Game, Actions: 4 * leagueMatchActions}.Start(u.Context())
	u.check(err)
	l.options = long.Match.Setup.Options

	terms := competition.Competition{Context: leagueContext}
	terms.Terms = competition.Terms{ID: "league", Game: "arena", NoReferee: true, Setups: []jsontext.Value{l.options}}
	for i := range leaguePlayers {
		key, err := action.GenerateKey(l.bytes)
		u.check(err)
		l.players = append(l.players, key)
		terms.Roster = append(terms.Roster, competition.Entrant{Name: fmt.Sprint("player ", i), Key: key.Public()})
	}
	text, err := json.Marshal(terms)
	u.check(err)
	u.write("terms.json", string(text))
	return l
}

// playRound writes matches of the full length into a new folder.
func (l *league) playRound(folder string, matches int) {
	l.check(os.Mkdir(l.path(folder), 0o700))
	for written := 0; written < matches; {
		m := l.playMatch()
		if len(m.Actions) < leagueMatchActions {
			continue
		}
		file, err := m.Marshal()
		l.check(err)
		l.write(fmt.Sprintf("%s/%d.json", folder, written), string(file))
		written++
	}
}

// playMatch has the awaited seat resign at the last action, unless the bots have finished sooner.
func (l *league) playMatch() *game.Match {
	pair := l.random.Perm(leaguePlayers)
	seating := game.Seating{Game: arena.Game, Options: l.options, Context: leagueContext}
	seating.Players = []action.Signer{l.players[pair[0]], l.players[pair[1]]}
	h, err := game.NewHotseat(l.Context(), seating, l.bytes)
	l.check(err)
	for !h.Position.Outcome().Finished {
		seat := h.Position.Awaited()
		next := action.Action{Seat: seat, Kind: action.Resign}
		if h.Position.Actions() < leagueMatchActions-1 {
			next = h.Position.BotAction(seat, h.Players[seat], l.random)
		}
		_, err := h.Play(l.Context(), next)
		l.check(err)
	}
	return &h.Match
}

// BenchmarkSeason rolls up 100 matches in rounds of 20, 60 and 20, and proves the round of 60 as a tournament in
// another home. No time includes making keys.
func BenchmarkSeason(b *testing.B) {
	l := newLeague(newSeasonUser(b))
	for round, matches := range []int{20, 60, 20} {
		l.playRound(fmt.Sprint("round", round+1), matches)
	}
	l.succeeds("rollup setup")
	l.withHome(newSeasonUser(b).home).succeeds("tournament prove round1")
	l.withHome(newSeasonUser(b).home).succeeds("tournament prove round2")

	for b.Loop() {
		timed := func(name string, u user, line string) float64 {
			started := time.Now()
			u.succeeds(line)
			seconds := time.Since(started).Seconds()
			b.ReportMetric(seconds, name+"-s")
			return seconds
		}
		operator := l.withHome(newSeasonUser(b).home)
		operator.succeeds("rollup new league --terms terms.json")
		timed("round1", operator, "rollup add league round1 -o 1.json")
		rolled := timed("round2", operator, "rollup add league round2 -o 2.json")
		timed("round3", operator, "rollup add league round3 -o 3.json")
		listed := timed("tournament", l.withHome(newSeasonUser(b).home), "tournament prove round2")
		b.ReportMetric(rolled/listed, "round2/tournament")
		timed("verify", operator, "verify 3.json")
		operator.succeeds("verify 3.json --extends 1.json", "100 matches")
		b.ReportMetric(float64(len(l.read("3.json"))), "file-bytes")
	}
}
