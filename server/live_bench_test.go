package server

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/client"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/player/wire"
	"github.com/turnfold/turnfold/rules/arena"
)

const (
	benchMatches = 200
	benchActions = 30
	// benchPause is the mean time between two actions of a match, which is quicker than people play.
	benchPause = time.Second
	// Every benchEnding-th match ends half way, so that folds are being proved as well as leaves.
	benchEnding = 10
)

// A scriptedMatch is at a table, and has its actions signed already, so that the clients take little of the cores.
type scriptedMatch struct {
	tables  [2]*client.Table
	after   int
	actions []action.Signed
	// arrived has the moment at which each action reaches the opponent of its seat.
	arrived []chan time.Time
}

func script(p party, ends bool) *scriptedMatch {
	m := &scriptedMatch{tables: [2]*client.Table{p[0].table(), p[1].table()}, after: p[0].catchUp().Last}
	position := p[0].live.View().Position
	for i := 0; i < benchActions && !position.Outcome().Finished; i++ {
		seat := position.Awaited()
		// Each seat moves its piece to and fro.
		params := map[string]int{"piece": 1 + seat, "x": 310 - 10*(i/2%2), "y": 130 + 280*seat}
		a := action.Action{Seat: seat, Kind: "move", Params: params, EndTurn: true}
		if ends && i == benchActions/2 {
			a = resign(seat)
		}
		signed := must(position.Sign(a, game.Party{Signer: p[seat].me.Signer}))
		position = must(position.Recall(signed)).After
		m.actions = append(m.actions, signed)
		m.arrived = append(m.arrived, make(chan time.Time, 1))
	}
	return m
}

// listen notes what reaches one seat, and calls connected once its stream is open.
func (m *scriptedMatch) listen(ctx context.Context, seat int, connected func()) {
	for update, err := range m.tables[seat].Updates(ctx, m.after) {
		if ctx.Err() != nil {
			return
		}
		check(err)
		connected()
		for _, e := range update.Events {
			if e.Action != nil && e.Action.Seat != seat {
				m.arrived[e.Action.Nonce-1] <- time.Now()
			}
		}
	}
}

// play returns how long each action took from the start of its post until its opponent had it.
func (m *scriptedMatch) play(ctx context.Context) []time.Duration {
	var delays []time.Duration
	for i, a := range m.actions {
		time.Sleep(rand.N(2 * benchPause))
		sent := time.Now()
		must(m.tables[a.Seat].Post(ctx, []wire.Event{{Action: &a}}))
		delays = append(delays, (<-m.arrived[i]).Sub(sent))
	}
	return delays
}

// BenchmarkLiveMatches plays 200 matches of Arena at once, on the machine's disk and with the clients on the same
// cores, while the server proves them. The proofs left over show that proving never ran out of work.
func BenchmarkLiveMatches(b *testing.B) {
	s := start(b, nil, b.TempDir(), func(c *Config) {
		c.Cores = ShareCores()
		c.Executor = &aggregator.Local{Keys: keySet, Options: keys.ProveOptions{Threads: c.Cores}}
	})
	s.public.HTTP = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 2 * benchMatches}}
	terms := leagueTerms(arena.Game.Name)
	long := strings.Replace(duel, `"max_turns": 2`, fmt.Sprintf(`"max_turns": %d`, 2*benchActions), 1)
	terms.Setups = []jsontext.Value{jsontext.Value(long)}
	must(s.admin.Create(b.Context(), terms))

	ctx, hangUp := context.WithCancel(b.Context())
	var listening, connecting sync.WaitGroup
	defer listening.Wait()
	defer hangUp()
	var matches []*scriptedMatch
	for i := range benchMatches {
		m := script(s.begin("red", "blue"), i%benchEnding == 0)
		matches = append(matches, m)
		for seat := range m.tables {
			connecting.Add(1)
			listening.Go(func() { m.listen(ctx, seat, sync.OnceFunc(connecting.Done)) })
		}
	}
	connecting.Wait()

	b.ResetTimer()
	byMatch := make([][]time.Duration, benchMatches)
	var playing sync.WaitGroup
	for i, m := range matches {
		playing.Go(func() { byMatch[i] = m.play(ctx) })
	}
	playing.Wait()
	b.StopTimer()

	delays := slices.Sorted(slices.Values(slices.Concat(byMatch...)))
	for unit, percent := range map[string]int{"p50-ms": 50, "p99-ms": 99, "max-ms": 100} {
		delay := delays[(len(delays)-1)*percent/100]
		b.ReportMetric(float64(delay)/float64(time.Millisecond), unit)
	}
	proved := 0
	for _, listing := range s.relay.List(league, nil) {
		table, _, err := s.relay.Table(listing.Table)
		check(err)
		proved += must(s.queue.Job(idOf(table.Match()))).Proved
	}
	_, left := s.queue.Depth()
	b.ReportMetric(float64(len(delays)), "actions")
	b.ReportMetric(float64(proved), "leaves-of-open-matches")
	b.ReportMetric(float64(s.league().Counted), "counted")
	b.ReportMetric(float64(left), "proofs-left")
}
