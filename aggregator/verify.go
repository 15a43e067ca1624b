package aggregator

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/parallel"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/rules"
)

var (
	// ErrInvalid reports a proof that does not prove its claim.
	ErrInvalid = errors.New("the proof does not hold")
	// ErrLevel reports a proof that holds, but of less than was asked for.
	ErrLevel = errors.New("the proof is of another level")
)

func invalid(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrInvalid, fmt.Sprintf(format, args...))
}

// A Verifier checks proofs against its own rules and keys, and trusts no others.
// It is safe for concurrent use.
type Verifier struct {
	Games game.Games
	Keys  *keys.Verifier
}

// Verify returns nil only if p proves all of p.Claim, and that is the result of a
// finished game or of several. The players agreed to each setup, and legal actions,
// signed by those entitled to them, lead from there to the outcome.
//
// A proof under other keys fails with [keys.ErrMismatch] or [keys.ErrMissing]. So does
// one under keys that were made for circuits other than this program's.
func (v Verifier) Verify(p *Proof) error {
	if len(p.Claim.Matches) > 1 {
		return v.VerifyLevel(p, LevelTournament)
	}
	return v.VerifyLevel(p, game.LevelGame)
}

// VerifyLevel is like [Verifier.Verify] for a proof of any one level. Below a game,
// a claim is no result, and is conditional unless it is anchored.
func (v Verifier) VerifyLevel(p *Proof, level game.Level) error {
	if err := v.checkClaim(p); err != nil {
		return err
	}
	if err := parallel.Each(len(p.Statements), func(i int) error { return p.Statements[i].Check(v.Keys, p.Proofs[i]) }); err != nil {
		return err
	}
	if !p.Claim.Fills(level) {
		return fmt.Errorf("%w: it proves no %s, only %v", ErrLevel, level, p.Claim.Levels)
	}
	return nil
}

// checkClaim shows that the claim follows if the statements are true.
func (v Verifier) checkClaim(p *Proof) error {
	switch {
	case len(p.Statements) > MaxFolds:
		return invalid("it has over %d folds", MaxFolds)
	case len(p.Proofs) != len(p.Statements):
		return invalid("it has %d proofs for %d statements", len(p.Proofs), len(p.Statements))
	case len(p.Claim.Matches) == 0:
		return invalid("it claims nothing")
	}
	matches := make([]checkedMatch, len(p.Claim.Matches))
	if err := parallel.Each(len(matches), func(i int) (err error) {
		matches[i], err = v.checkMatch(p.Claim.Matches[i])
		return err
	}); err != nil {
		return err
	}
	path := pathOf(p.Statements)
	levels := []game.Level{LevelTournament}
	seen := map[game.Digest]bool{}
	for _, m := range matches {
		switch {
		case seen[m.id]:
			return invalid("it has match %s twice", m.id)
		case len(matches) == 1:
			levels = m.span.Levels
		case !m.span.Finished:
			return invalid("match %s of its tournament is not a finished game", m.id)
		}
		seen[m.id] = true
		var err error
		path, err = follow(path, Span{m.span.From, m.span.To}, m.game)
		if err != nil {
			return invalid("in match %s, %v", m.id, err)
		}
	}
	if len(path) > 0 {
		return invalid("it has spans that belong to no match")
	}
	if !slices.Equal(p.Claim.Levels, levels) {
		return invalid("its levels do not follow from its states")
	}
	return v.checkLeafKeys(p.Statements)
}

// checkLeafKeys refuses a key that has the name of a game's circuit, and was made for another.
func (v Verifier) checkLeafKeys(statements []Statement) error {
	isUsed := map[string]bool{}
	for _, s := range statements {
		isUsed[s.Leaf.Circuit] = true
	}
	for _, g := range v.Games {
		if action := keys.ActionCircuit(g); isUsed[action.Name] {
			if _, err := v.Keys.KeyFor(action, g.Pins().Action...); err != nil {
				return err
			}
		}
		if pack := keys.PackCircuit(g); isUsed[pack.Name] && !g.HasSecrets() {
			if _, err := v.Keys.KeyFor(pack, g.Pins().Pack...); err != nil {
				return err
			}
		}
	}
	return nil
}

// A checkedMatch is what follows from a match's setup and the two states claimed of it.
type checkedMatch struct {
	id   game.Digest
	game *rules.Game
	span game.Span
}

func (v Verifier) checkMatch(claimed MatchClaim) (checkedMatch, error) {
	start, err := claimed.Begin(v.Games, v.Keys)
	if errors.Is(err, keys.ErrMissing) || errors.Is(err, keys.ErrMismatch) || errors.Is(err, keys.ErrDamaged) {
		return checkedMatch{}, err
	} else if err != nil {
		return checkedMatch{}, invalid("%v", err)
	}
	derived, span, err := claimOf(claimed.Agreement, start, claimed.From, claimed.To)
	if err != nil {
		return checkedMatch{}, invalid("%v", err)
	}
	if !reflect.DeepEqual(claimed.Summary, derived.Summary) {
		return checkedMatch{}, invalid("what it says of match %s does not follow from the setup and states", start.Match())
	}
	return checkedMatch{start.Match(), start.Game(), span}, nil
}

// A leg is one span of a statement, with the circuit of its leaves.
type leg struct {
	Span
	circuit string
}

func pathOf(statements []Statement) (path []leg) {
	for _, s := range statements {
		for _, span := range s.Spans {
			path = append(path, leg{span, s.Leaf.Circuit})
		}
	}
	return path
}

// follow takes the legs that lead through whole from the front of path, and
// returns the rest.
func follow(path []leg, whole Span, g *rules.Game) ([]leg, error) {
	circuits := leafCircuits(g)
	for at := whole.From; at != whole.To; path = path[1:] {
		switch {
		case len(path) == 0 || path[0].From != at:
			return nil, errors.New("the spans do not lead from its first state to its last")
		case !slices.ContainsFunc(circuits, func(c keys.Circuit) bool { return c.Name == path[0].circuit }):
			return nil, fmt.Errorf("a span is not proved by a circuit of %s", g.Name)
		}
		at = path[0].To
	}
	return path, nil
}
