package rollup

import (
	"context"
	"crypto/rand"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/circuittest"
	"github.com/turnfold/turnfold/rules"
)

func must[T any](value T, err error) T { return circuittest.Must(value, err) }

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// In these games each seat throws once, and scores what it says and its head start.
var (
	duel     = throwing(rules.Outline{Name: "duel", Seats: 2})
	knockout = throwing(rules.Outline{Name: "knockout", Seats: 2, Eliminates: true})
	solo     = throwing(rules.Outline{Name: "solo", Seats: 1, Dice: 1, Kinds: []rules.Kind{{Name: "aim", Rolls: true}}})
	games    = game.Games{duel, knockout, solo}
)

type throwOptions struct {
	Target    int `json:"target,omitzero"`
	HeadStart int `json:"head_start,omitzero"`
}

type throwBoard struct {
	Target rules.Int `bits:"4"`
}

func throwing(outline rules.Outline) *rules.Game {
	outline.Version = 1
	outline.PackSize = 2
	outline.Params = []rules.Param{{Name: "points", Bits: 6}}
	outline.Kinds = append(outline.Kinds, rules.Kind{Name: "throw", Params: []string{"points"}, EndsTurn: rules.Always})
	return rules.Define(rules.Definition[throwOptions, throwBoard, int]{
		Outline: outline,
		Setup: func(o *throwOptions, start *rules.Start[throwBoard]) error {
			start.Board.Target = rules.Const(o.Target)
			start.Scores[0] = o.HeadStart
			return nil
		},
		Step: func(s rules.Step, _ *throwBoard) {
			throws := s.When(s.Is("throw"))
			throws.SetScore(s.Seat(), s.Param("points"))
			throws.When(s.Seat().Is(outline.Seats - 1)).End()
		},
		View:     func(b *throwBoard) int { return b.Target.Known() },
		Describe: func(*throwBoard) string { return "" },
		Narrate:  func(e rules.Event, _, _ *throwBoard) string { return e.Kind },
	})
}

// person returns the same key for the same number. The referee is one more person.
func person(number int) *action.PrivateKey {
	return must(action.GenerateKey(strings.NewReader(fmt.Sprintf("%032d", number))))
}

var referee = sync.OnceValue(func() *action.PrivateKey { return person(-1) })

func entrant(number int) Entrant {
	return Entrant{Name: fmt.Sprint("p", number), Key: person(number).Public()}
}

func roster(players int) []Entrant {
	var entrants []Entrant
	for number := range players {
		entrants = append(entrants, entrant(number))
	}
	return entrants
}

const seasonContext = "spring/1"

func termsOf(g *rules.Game, limit int) Terms {
	return Terms{
		Game: g.Name, RulesVersion: 1, Context: seasonContext, Referee: new(referee().Public()), Limit: limit,
		Setups: []jsontext.Value{jsontext.Value(`{}`), jsontext.Value(`{"target":1}`)},
	}
}

func seasonOf(g *rules.Game, players, limit int) *Season {
	return must(Create(new(memoryStore), games, termsOf(g, limit), roster(players)))
}

// seating is that of an eligible match between these people.
func seating(g *rules.Game, players ...int) game.Seating {
	s := game.Seating{Game: g, Context: seasonContext, Referee: referee()}
	for _, number := range players {
		s.Players = append(s.Players, person(number))
	}
	return s
}

// These stand for a forfeit among the points that [play] takes.
const (
	resigns = -1
	isLate  = -2
)

// play has each seat in turn throw its points.
func play(s game.Seating, points ...int) *game.Hotseat {
	ctx := context.Background()
	h := must(game.NewHotseat(ctx, s, rand.Reader))
	for seat, thrown := range points {
		a := action.Action{Seat: seat, Kind: "throw", Params: map[string]int{"points": thrown}}
		if thrown < 0 {
			a = action.Action{Seat: seat, Kind: map[int]string{resigns: action.Resign, isLate: action.Timeout}[thrown]}
		}
		must(h.Play(ctx, a))
	}
	return h
}

func planOf(h *game.Hotseat) *aggregator.Plan {
	return must(aggregator.NewPlan(games, nil, &h.Match, aggregator.Selection{}))
}

func claimOf(h *game.Hotseat) aggregator.MatchClaim { return planOf(h).Claim.Matches[0] }

// won returns a match in which one person beats another from seat 0.
func won(winner, loser int) aggregator.MatchClaim {
	return claimOf(play(seating(duel, winner, loser), 5, 3))
}

func scored(player, points int) aggregator.MatchClaim {
	return claimOf(play(seating(solo, player), points))
}

// tableOf commits a draft without proving it, and returns what its season's file would claim.
func tableOf(d *draft) Claim {
	check(d.season.commit(d))
	r := recordsIn(d.season.store)
	c := d.head.claim(r)
	check(r.err)
	return c
}

// A memoryStore is a [Store] that a test can look into.
type memoryStore struct {
	mu      sync.Mutex
	records map[string]jsontext.Value
}

func (m *memoryStore) Get(key string) (jsontext.Value, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.records[key], nil
}

func (m *memoryStore) Scan(prefix, after string, visit func(string, jsontext.Value) bool) error {
	m.mu.Lock()
	found := map[string]jsontext.Value{}
	for key, record := range m.records {
		if suffix, hasPrefix := strings.CutPrefix(key, prefix); hasPrefix && suffix > after {
			found[suffix] = record
		}
	}
	m.mu.Unlock()
	for _, suffix := range slices.Sorted(maps.Keys(found)) {
		if !visit(suffix, found[suffix]) {
			break
		}
	}
	return nil
}

func (m *memoryStore) Commit(records map[string]jsontext.Value) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.records == nil {
		m.records = map[string]jsontext.Value{}
	}
	maps.Copy(m.records, records)
	maps.DeleteFunc(m.records, func(_ string, record jsontext.Value) bool { return record == nil })
	return nil
}
