package game

import (
	"bytes"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/action/gadget"
	"github.com/turnfold/turnfold/internal/arith"
	"github.com/turnfold/turnfold/rules"
)

// This file is a whole match as a season's circuit reads it. A verifier of a game proof checks the setup and the
// outcome natively. A verifier of a season proof never sees them, so the circuit does. Only package rollup calls it.

const codeUnfinished rules.Code = "unfinished"

// A Finished is what the prover of a season knows of one match: its ends, its parties and their entries.
type Finished struct {
	game        *rules.Game
	parties     parties
	first, last State
	entries     []action.Signature
}

// BlankFinished has the shape of every finished match of g.
func BlankFinished(g *rules.Game) Finished {
	blank := parties{Players: make([]gadget.Point, g.Seats)}
	return Finished{
		game:    g,
		parties: blank,
		first:   blankState(g),
		last:    blankState(g),
		entries: make([]action.Signature, len(blank.entrants(g))),
	}
}

// Finished returns the match that starts at p and ends in last, which must be a state of the same game.
// [Finished.Open] checks the rest.
func (p *Position) Finished(agreement Agreement, last State) Finished {
	f := BlankFinished(p.game)
	f.parties = p.parties
	f.first = p.state
	f.last = last
	for seat := range f.entries {
		if entry := agreement.EntryOf(seat); entry != nil {
			f.entries[seat] = *entry
		}
	}
	return f
}

// A Result is what follows from a match's first and last state, provided that legal actions lead from one to the
// other.
type Result struct {
	// First and Last are the digests of those states.
	First, Last arith.Value
	Match       arith.Value
	// Start is what [StartOf] gives for the match's options.
	Start   arith.Value
	Players []gadget.Point
	Referee gadget.Point // (0, 0) if there is none
	Scores  []arith.Int
	// Merits order the seats as [Outcome.Places] does, the highest first.
	Merits []arith.Int
}

// Open takes the match as advice. Wherever s is enabled, it requires that the first state is the start of a match
// between the result's parties, that each player entered that match in this context, and that the last state is
// finished.
//
// The caller must require that the parties' keys have prime order, and that Start is one that it accepts. A
// signature check needs a real key even where it is not enabled, so there standIn takes each player's place.
func (f Finished) Open(s arith.Scope, context arith.Value, standIn gadget.Point) Result {
	first := arith.Open(s, "first", f.first)
	last := arith.Open(s, "last", f.last)
	parties := arith.Open(s, "setup", f.parties)
	r := Result{
		First:   first.digest(s, f.game),
		Last:    last.digest(s, f.game),
		Match:   first.Match,
		Start:   first.withoutMatch().digest(s, f.game),
		Players: parties.Players,
		Referee: parties.Referee,
		Scores:  last.Scores,
	}
	// Start covers every field but these two and the dice commitments, which are the parties' own choice. So the
	// first state cannot have a head start of any kind.
	s.RequireEqual(parties.matchID(), first.Match, rules.BadSetup, "the keys are not this match's")
	s.RequireEqual(first.History, first.Match, rules.BadSetup, "its first state has a history")
	s.Require(last.Ending.Is(unfinished).Not(), codeUnfinished, "it has not finished")

	// An entry is the only thing that tells a match of this season from a friendly between the same players. It
	// covers the first state, so it also shows that the player agreed to the board and the commitments. A solo
	// match has no opponent to vouch for those, so a referee who rolls must.
	entered := entryHistory(context, first.Match)
	for seat, key := range parties.entrants(f.game) {
		entry := gadget.OpenSignature(s, fmt.Sprintf("entry of seat %d", seat), f.entries[seat])
		entry.Require(s, arith.If(s.Enabled(), key, standIn), r.First, entered)
	}
	for seat := range parties.Players {
		r.Merits = append(r.Merits, last.merit(seat))
	}
	return r
}

// withoutMatch returns what a first state shares with those of all other matches that have the same options.
func (state State) withoutMatch() State {
	state.Match = arith.Value{}
	state.History = arith.Value{}
	state.Commitments = make([]arith.Value, len(state.Commitments))
	return state
}

const (
	// stayedToTheEnd is above every value of a state's Out, and scoreRange above every score.
	stayedToTheEnd = 1 << 4
	scoreRange     = 1 << 24
)

// merit is [State.lasted] and then the score, as one number that a circuit can compare.
func (state State) merit(seat int) arith.Int {
	forfeited := state.Ending.Is(endedByPlay).Not().And(state.Loser.Is(seat))
	lasted := arith.If(forfeited, arith.Const(0), arith.Const(stayedToTheEnd))
	if seat < len(state.Out) {
		lasted = arith.If(state.Out[seat].Is(0), lasted, state.Out[seat])
	}
	return lasted.Mul(arith.Const(scoreRange)).Add(state.Scores[seat])
}

// StartOf returns a digest of how every match of g with these options starts: its board, its scores and all else
// that does not depend on who plays.
func StartOf(g *rules.Game, options jsontext.Value) (Digest, error) {
	// Any parties will do, as the digest leaves them out.
	setup := Setup{Game: g.Name, RulesVersion: g.Version, Options: options}
	for i := range g.Seats + 1 {
		key, err := action.GenerateKey(bytes.NewReader(bytes.Repeat([]byte{byte(i)}, len(action.Seed{}))))
		if err != nil {
			return Digest{}, err
		}
		if i < g.Seats {
			setup = setup.Join(g, Party{Signer: key})
		} else {
			setup = setup.WithReferee(g, Party{Signer: key})
		}
	}
	p, err := setup.Begin(Games{g})
	if err != nil {
		return Digest{}, err
	}
	return p.Start(), nil
}

// Start is [StartOf] for the match that starts at p.
func (p *Position) Start() (start Digest) {
	arith.Run(func(s arith.Scope) { start = p.state.withoutMatch().digest(s, p.game).Element() })
	return start
}
