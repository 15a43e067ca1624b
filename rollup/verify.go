package rollup

import (
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/arith"
	"github.com/turnfold/turnfold/internal/parallel"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/rules"
	"github.com/turnfold/turnfold/standings"
)

// A Verifier checks season proofs and receipts against its own rules and keys, and trusts no others. It is safe for
// concurrent use.
type Verifier struct {
	Games game.Games
	Keys  *keys.Verifier
}

// A Heading says which season a verified file is of, and how far that had come.
type Heading struct {
	Level game.Level `json:"level"`
	// Season is the digest of the season's first state, and State that of its latest.
	Season game.Digest `json:"season"`
	State  game.Digest `json:"state"`

	Game         string            `json:"game"`
	RulesVersion int               `json:"rules_version"`
	Context      string            `json:"context"`
	Referee      *action.PublicKey `json:"referee"`
	Operator     action.PublicKey  `json:"operator"`
	Limit        int               `json:"limit"`
	Counts
	Keys []aggregator.KeyName `json:"keys"`
}

func headingOf(level game.Level, t Terms, c Counts, k Keys) Heading {
	return Heading{
		Level:        level,
		Game:         t.Game,
		RulesVersion: t.RulesVersion,
		Context:      t.Context,
		Referee:      t.Referee,
		Operator:     t.Operator,
		Limit:        t.Limit,
		Counts:       c,
		Keys:         k.All(),
	}
}

// A Report is what a verified season proof shows.
type Report struct {
	Heading
	// Setups are those that the season pins. The proof binds how a match starts with each, and not its text.
	Setups []jsontext.Value `json:"setups"`
	// Counted is the number of matches in the table, which leaves out those that are void.
	Counted   int               `json:"counted"`
	Rank      standings.Method  `json:"rank"`
	Standings []standings.Rated `json:"standings"`

	earlier []game.Digest
}

// Verify returns the table of a season proof, if that holds. Each match in the table was played to its end by the
// rules and under the terms, and counts once with its own result, but for the voids and rulings that the report
// counts. It cannot show that no match was left out.
//
// It fails with [aggregator.ErrInvalid], or as [aggregator.Verifier.Verify] does for a proof under other keys.
func (v Verifier) Verify(p *Proof) (*Report, error) {
	c := p.Claim
	g, err := c.Terms.findGame(v.Games)
	if err != nil {
		return nil, invalid("%v", err)
	}
	report := &Report{Heading: headingOf(LevelSeason, c.Terms, c.Counts, p.Keys), earlier: c.Earlier.States}
	report.Setups = c.Terms.Setups
	var own ownKeys
	parts := []func() error{
		func() (err error) {
			own, err = p.Keys.own(v.Keys, g)
			return err
		},
		func() (err error) {
			report.Season, report.State, err = c.digests(g)
			return err
		},
	}
	if err := parallel.Each(len(parts), func(i int) error { return parts[i]() }); err != nil {
		return nil, err
	}
	if err := p.check(own, report.Heading); err != nil {
		return nil, err
	}
	report.rank(g, c.Players)
	return report, nil
}

// digests hashes the season's first state and its latest, from all that the claim says. The first has the terms, the
// players who were not admitted later, and nothing else, so a season cannot start from an invented table.
func (c Claim) digests(g *rules.Game) (first, last game.Digest, err error) {
	if err := c.checkShape(); err != nil {
		return first, last, err
	}
	starts, err := c.Terms.starts(g)
	if err != nil {
		return first, last, invalid("%v", err)
	}
	terms, err := c.Terms.fixed(setupsRoot(nil, starts))
	if err != nil {
		return first, last, invalid("%v", err)
	}
	roster := make([]Entrant, len(c.Players))
	for i, p := range c.Players {
		roster[i] = p.Entrant
	}
	// This shows that each key has prime order and one row, which the step circuit takes for granted.
	rows, err := c.Terms.rowsOf(roster)
	if err != nil {
		return first, last, invalid("%v", err)
	}
	trace := arith.Run(func(s arith.Scope) {
		start := firstState(s, nil, terms, rows[:len(rows)-c.Counts.Admitted])
		first = start.digest(s).Element()
		last = c.latestState(s, start.Terms, rows).digest(s).Element()
	})
	if trace.Violation != nil {
		return first, last, invalid("one of its numbers is out of range")
	}
	return first, last, nil
}

// checkShape refuses a claim that could hash as another does.
func (c Claim) checkShape() error {
	if c.Counts.Players != len(c.Players) || c.Counts.Admitted < 0 || c.Counts.Admitted > len(c.Players) {
		return invalid("its counts are not those of its %d players", len(c.Players))
	}
	if len(c.Earlier.States) > MaxEarlier {
		return invalid("it has over %d earlier states", MaxEarlier)
	}
	for number, p := range c.Players {
		if !p.hasOneSpelling() {
			return invalid("player %d has scores and no attempt", number)
		}
		for opponent, t := range p.Against {
			if opponent < 0 || opponent >= number || t == (Tally{}) {
				return invalid("player %d cannot have that tally against player %d", number, opponent)
			}
		}
	}
	return nil
}

// latestState takes each player's row as it was before any match.
func (c Claim) latestState(s arith.Scope, terms arith.Value, newRows []row) state {
	rows := make(map[int]row, len(newRows))
	groups := map[int]pairGroup{}
	for number, p := range c.Players {
		rows[number] = p.fill(newRows[number])
		firstPair := pairNumber(number, 0)
		for opponent, t := range p.Against {
			pair := firstPair + opponent
			group := groups[pair>>pairGroupBits]
			group[pair%len(group)] = t.inCircuit()
			groups[pair>>pairGroupBits] = group
		}
	}
	return state{
		Roots: Roots{
			Terms:   terms,
			Earlier: c.Earlier.chain(),
			Players: playerTree.build(s, nil, rows),
			Pairs:   pairTree.build(s, nil, groups),
			Matches: c.MatchesRoot.Value(),
		},
		Counts: c.Counts.inCircuit(),
	}
}

// rank works the table out from the proved tallies, with the code that ranks a server's.
func (r *Report) rank(g *rules.Game, players []Player) {
	league := standings.League{Method: standings.MethodFor(g.Seats)}
	names := standings.Roster{}
	for _, p := range players {
		names[p.Key] = p.Name
		if p.Solo != nil && p.Played > 0 {
			league.AddScores(p.Key, p.Played, p.Solo.BestScore)
		}
		for opponent, t := range p.Against {
			league.AddPair(p.Key, players[opponent].Key, t.record())
		}
	}
	r.Counted = league.Matches()
	r.Rank = league.Method
	r.Standings = league.Rank(names)
}

// CheckExtends fails with [standings.ErrNotShown] unless the season passed through the state that an earlier file,
// which has been verified, is of. Nothing that was in it then has since been dropped, or changed in secret.
func (r *Report) CheckExtends(earlier Heading) error {
	switch {
	case r.Season != earlier.Season || r.Game != earlier.Game || r.RulesVersion != earlier.RulesVersion:
		return notShown("the two are of different seasons, %.12s and %.12s", r.Season, earlier.Season)
	case r.State == earlier.State || slices.Contains(r.earlier, earlier.State):
		return nil
	case earlier.Rounds > r.Rounds:
		return notShown("it is of round %d, and so comes before round %d", r.Rounds, earlier.Rounds)
	case r.Rounds-earlier.Rounds > len(r.earlier):
		return notShown("it reaches only %d rounds back, and the other is %d back; go through a file in between",
			len(r.earlier), r.Rounds-earlier.Rounds)
	}
	return notShown("its round %d is not the other's, so the operator has made two histories", earlier.Rounds)
}

func notShown(format string, args ...any) error { return wrap(standings.ErrNotShown, format, args...) }
