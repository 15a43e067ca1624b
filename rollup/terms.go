package rollup

import (
	"fmt"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/action/gadget"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/arith"
	"github.com/turnfold/turnfold/internal/parallel"
	"github.com/turnfold/turnfold/rules"
)

// Limits on a season. They follow from the widths in its circuit.
const (
	MaxPlayers = 1<<16 - 1
	MaxMatches = 1<<24 - 1
	MaxLimit   = 1<<20 - 1

	maxSetups    = 1 << 6
	maxNameRunes = 100
)

// Terms are what a season holds each match to. They never change.
type Terms struct {
	Game         string `json:"game"`
	RulesVersion int    `json:"rules_version"`
	// Context and Referee are what each match must have. Referee is nil for none.
	Context string            `json:"context"`
	Referee *action.PublicKey `json:"referee"`
	// Operator signs each void, ruling and new player, and each round. [Create] makes its key.
	Operator action.PublicKey `json:"operator"`
	// Limit is the most matches that count between two players, or a solo player's most attempts, or 0 for any.
	Limit int `json:"limit"`
	// Setups are the game's options. A match must start as one of them does.
	Setups []jsontext.Value `json:"setups,omitzero"`
}

// An Entrant is a player on a season's roster. The name may be empty.
type Entrant struct {
	Name string           `json:"name"`
	Key  action.PublicKey `json:"key"`
}

// CheckGame fails with [ErrTerms] unless a season proof can rank the matches of g.
func CheckGame(g *rules.Game) error {
	switch {
	case g.Unranked:
		return badTerms("%s has no winner, and is not ranked", g.Name)
	case g.Seats > maxSeats:
		return badTerms("a season proof is of a game for one or two, and %s has %d seats", g.Name, g.Seats)
	}
	return nil
}

// findGame returns the rules that the terms name.
func (t Terms) findGame(games game.Games) (*rules.Game, error) {
	g, err := games.Find(t.Game, t.RulesVersion)
	if err != nil {
		return nil, badTerms("%v", err)
	}
	// The step verifies the referee's entry in such a game, and a signature under no key would prove nothing.
	if g.RefereeRolls() && t.Referee == nil {
		return nil, badTerms("every match of %s needs a referee", g.Name)
	}
	return g, CheckGame(g)
}

// starts returns how a match starts with each of the setups.
func (t Terms) starts(g *rules.Game) ([]arith.Value, error) {
	if len(t.Setups) == 0 || len(t.Setups) > maxSetups {
		return nil, badTerms("a season pins 1 to %d setups, not %d", maxSetups, len(t.Setups))
	}
	starts := make([]arith.Value, len(t.Setups))
	err := parallel.Each(len(starts), func(i int) error {
		start, err := game.StartOf(g, t.Setups[i])
		if err != nil {
			return badTerms("setup %d: %v", i+1, err)
		}
		starts[i] = start.Value()
		return nil
	})
	return starts, err
}

// fixed checks all of the terms but the game and the setups, and returns them as the circuit reads them.
func (t Terms) fixed(setupsRoot arith.Value) (fixedTerms, error) {
	if t.Context == "" {
		return fixedTerms{}, badTerms("a season needs a context, or a friendly match would count in it")
	}
	if t.Limit < 0 || t.Limit > MaxLimit {
		return fixedTerms{}, badTerms("a limit of %d matches is not from 0 to %d", t.Limit, MaxLimit)
	}
	fixed := fixedTerms{Context: game.ContextDigest(t.Context).Value(), Setups: setupsRoot, Limit: arith.Const(t.Limit)}
	var err error
	fixed.Operator, err = gadget.PointOf(t.Operator)
	if err != nil {
		return fixedTerms{}, badTerms("the operator's key is %v", err)
	}
	if t.Referee != nil {
		fixed.Referee, err = gadget.PointOf(*t.Referee)
		if err != nil {
			return fixedTerms{}, badTerms("the referee's key is %v", err)
		}
	}
	return fixed, nil
}

// rowOf checks a player, and returns their row before any match.
func (t Terms) rowOf(e Entrant) (row, error) {
	key, err := gadget.PointOf(e.Key)
	switch {
	case err != nil:
		return row{}, fmt.Errorf("the key %s is %w", e.Key, err)
	case t.Referee != nil && *t.Referee == e.Key:
		return row{}, fmt.Errorf("%s is the referee, and cannot play", e.Key)
	case utf8.RuneCountInString(e.Name) > maxNameRunes || !utf8.ValidString(e.Name):
		return row{}, fmt.Errorf("the name of %s is not text of up to %d characters", e.Key, maxNameRunes)
	}
	r := newRow(key, nameDigest(e.Name))
	r.Entrant = e
	return r, nil
}

// rowsOf is like [Terms.rowOf] for a whole roster, which must have no key twice. A player with two rows could
// pass the limit.
func (t Terms) rowsOf(roster []Entrant) ([]row, error) {
	if len(roster) > MaxPlayers {
		return nil, fmt.Errorf("a roster of %d is over the limit of %d", len(roster), MaxPlayers)
	}
	isListed := make(map[action.PublicKey]bool, len(roster))
	for _, e := range roster {
		if isListed[e.Key] {
			return nil, fmt.Errorf("%s is on the roster twice", e.Key)
		}
		isListed[e.Key] = true
	}
	rows := make([]row, len(roster))
	err := parallel.Each(len(rows), func(i int) (err error) {
		rows[i], err = t.rowOf(roster[i])
		return err
	})
	return rows, err
}

// firstState returns the state in which a season starts: its terms, its first players, and no match. It records
// the trees, unless r is nil.
func firstState(s arith.Scope, r *records, terms fixedTerms, founders []row) state {
	return state{
		Roots: Roots{
			Terms:   hashOf(s, termsTag, terms),
			Players: playerTree.build(s, r, inOrder(founders)),
			Pairs:   pairTree.emptyRoot(),
			Matches: matchTree.build(s, r, inOrder([]entry{topEntry()})),
		},
		Counts: counts{Players: arith.Const(len(founders))},
	}
}
