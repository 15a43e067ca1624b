//go:build slow

package server

import (
	"context"
	"crypto/rand"
	"fmt"
	"math"
	mathrand "math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/client"
	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/rules"
	"github.com/turnfold/turnfold/rules/arena"
	"github.com/turnfold/turnfold/rules/compass"
	"github.com/turnfold/turnfold/rules/wolf"
	"github.com/turnfold/turnfold/storage"
)

// The scenes of BenchmarkRoutes are files and stores in the tests' home. They are made
// once for each home, from fresh randomness.

// A sample is a match that bots play.
type sample struct {
	name string
	game *rules.Game
	// The bots aim at a number of actions, must reach at least another, and resign after a third.
	// Each is 0 if it does not apply.
	aim, least, resignAfter int
	// unproved holds if the proof would take too long to make, so the result is planted.
	// Such a sample comes last, or the next one's server would start to prove it.
	unproved bool
}

var (
	samples = []sample{
		{name: "arena-20", game: arena.Game, aim: 20},
		{name: "arena-100", game: arena.Game, aim: 100},
		{name: "compass-10", game: compass.Game, aim: 10, least: 10},
		{name: "compass-long", game: compass.Game, aim: 200, least: 100},
		{name: "wolf-6", game: wolf.Game, resignAfter: 5},
		{name: "wolf-whole", game: wolf.Game},
		{name: "arena-5000", game: arena.Game, aim: 5000, unproved: true},
	}
	tournamentSizes = []int{2, 100}
	leagueSizes     = []struct {
		name                           string
		competitions, players, results int
	}{
		{name: "few", competitions: 1, players: 10, results: 30},
		{name: "many", competitions: 1000, players: 10_000, results: 100_000},
	}
)

// lastActions is how many actions each match lacks in the store "playing".
const lastActions = 5

func scenePath(name string) string { return filepath.Join(home, "scenes", name) }
func sceneFile(name string) string { return string(must(os.ReadFile(scenePath(name)))) }
func saveScene(name, text string)  { check(os.WriteFile(scenePath(name), []byte(text), 0o600)) }

func makeScenes(b *testing.B) {
	check(os.MkdirAll(scenePath(""), 0o700))
	once := func(name string, build func()) {
		if _, err := os.Stat(scenePath(name + ".done")); err != nil {
			build()
			saveScene(name+".done", "")
		}
	}
	once("cups", addCups)
	for _, sample := range samples {
		once(sample.name, func() { sample.finish(b, sample.begin()) })
	}
	for _, size := range tournamentSizes {
		name := fmt.Sprint("tournament-", size)
		once(name, func() { saveScene(name+".proof", fileOf(proveTournament(b, size))) })
	}
	for _, size := range leagueSizes {
		once(size.name, func() { makeLeague(size.name, size.competitions, size.players, size.results) })
	}
}

// narrowFolds is a memory limit under which every fold is the narrowest.
const narrowFolds = 1e9

func proveTournament(b *testing.B, size int) *aggregator.Proof {
	var plans []*aggregator.Plan
	for range size {
		m := play(seat(red, blue, withContext("arena")), resign(1))
		plans = append(plans, planOf(m, aggregator.Selection{}))
	}
	pipeline := aggregator.Pipeline{
		Keys:      keySet,
		Store:     openScene(b, "").Store,
		Executor:  executor,
		Packing:   aggregator.PackNever,
		MaxMemory: narrowFolds,
	}
	return must(pipeline.Prove(b.Context(), must(aggregator.Tournament(plans)))).Proof
}

// addCups makes a competition for each game, under the game's name.
func addCups() {
	s := openDirect(nil, scenePath("played"))
	for _, g := range games {
		terms := cupTerms()
		terms.ID = g.Name
		terms.Game = g.Name
		terms.Setups = nil
		terms.CustomSetups = true
		must(s.board.Create(context.Background(), terms))
	}
	check(s.Store.Close())
}

// begin plays and saves the match, and puts all but its last actions in the store "playing".
func (s sample) begin() *game.Match {
	ctx := context.Background()
	bots := game.Simulation{Game: s.game, Seed: mathrand.Int64(), Actions: s.aim}
	for s.least > 0 && must(bots.Play(ctx, nil)).Position.Actions() < s.least {
		bots.Seed++
	}
	h, next, err := bots.Start(ctx)
	check(err)
	// The bots follow h, so they play on in a match that is eligible.
	*h = *seat(red, blue, func(seating *game.Seating) {
		seating.Game = s.game
		seating.Options = h.Match.Setup.Options
		seating.Context = s.game.Name
		seating.Keys = keySet
	})
	for !h.Position.Outcome().Finished {
		a := resign(0)
		if s.resignAfter == 0 || h.Position.Actions() < s.resignAfter {
			a = next()
		}
		must(h.Play(ctx, a))
	}
	saveScene(s.name+".match", fileOf(&h.Match))
	storeJob("playing", firstActions(&h.Match, len(h.Match.Actions)-lastActions))
	return &h.Match
}

func storeJob(store string, m *game.Match, more ...storage.Write) {
	s := openDirect(nil, scenePath(store))
	_, _, err := s.queue.Post(m)
	check(err)
	check(s.Store.Commit(more...))
	check(s.Store.Close())
}

// finish gives the store "played" the match's job and its result.
func (s sample) finish(b *testing.B, m *game.Match) {
	if s.unproved {
		claim := planOf(m, aggregator.Selection{}).Claim.Matches[0]
		storeJob("played", m, plant(competition.NewResult(claim, competition.Evidence{}))...)
		return
	}
	played := start(b, nil, scenePath("played"), func(c *Config) { c.MaxMemory = narrowFolds })
	must(played.prover.PostMatch(b.Context(), m))
	played.await(idOf(m), client.Done)
	proof := must(played.prover.JobProof(b.Context(), idOf(m)))
	must(played.public.Submit(b.Context(), m.Setup.Context, proof))
	saveScene(s.name+".proof", fileOf(proof))
	check(played.stop())
}

// makeLeague makes a store in which the competition "arena" has planted results. One
// player has a tenth of them, and higher places on the roster win more often.
func makeLeague(name string, competitions, players, results int) {
	check(os.RemoveAll(scenePath(name)))
	s := openDirect(nil, scenePath(name))
	terms := cupTerms()
	for i := range competitions - 1 {
		terms.ID = fmt.Sprint("other-", i)
		must(s.board.Create(context.Background(), terms))
	}
	for len(terms.Roster) < players {
		terms.Roster = append(terms.Roster, competition.Entrant{Name: rand.Text(), Key: newKey().Public()})
	}
	terms.ID = "arena"
	terms.CustomSetups = true
	must(s.board.Create(context.Background(), terms))
	var writes []storage.Write
	for i := range results {
		a := mathrand.IntN(players)
		if i%10 == 0 {
			a = 0
		}
		b := (a + 1 + mathrand.IntN(players-1)) % players
		var r competition.Result
		r.Match = game.Digest(*must(new(fr.Element).SetRandom()))
		r.Players = []action.PublicKey{terms.Roster[a].Key, terms.Roster[b].Key}
		r.Context = terms.ID
		winner := min(1, mathrand.IntN(a+b+2)/(b+1))
		r.Outcome = game.Outcome{Finished: true, Winner: &winner, EndedBy: new(game.ByPlay)}
		writes = append(writes, plant(r)...)
	}
	for some := range slices.Chunk(writes, 4000) {
		check(s.Store.Commit(some...))
	}
	check(s.Store.Close())
}

// plant returns the rows of a result that has no proof.
func plant(r competition.Result) []storage.Write {
	r.Received = time.Now()
	writes := []storage.Write{plantedResults.Put(r.Context+"/"+r.Match.String(), r)}
	for _, feed := range []string{"all", r.Players[0].String(), r.Players[1].String()} {
		key := fmt.Sprintf("%s/%s/%016x%s", r.Context, feed, math.MaxInt64-r.Received.UnixNano(), r.Match)
		writes = append(writes, storage.Table[game.Digest]("feed").Put(key, r.Match))
	}
	return writes
}

// openScene starts a server on a copy of a store, or with "" on an empty one.
func openScene(b *testing.B, name string) *direct {
	dir := filepath.Join(b.TempDir(), "store")
	if name != "" {
		check(os.CopyFS(dir, os.DirFS(scenePath(name))))
	}
	s := openDirect(nil, dir)
	b.Cleanup(func() { check(s.Store.Close()) })
	return s
}
