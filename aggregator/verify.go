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
	if len(p.Statements) > MaxFolds {
		return invalid("it has over %d folds", MaxFolds)
	}
	if err := v.verifyAnyLevel(p); err != nil {
		return err
	}
	if !p.Claim.Fills(level) {
		return fmt.Errorf("%w: it proves no %s, only %v", ErrLevel, level, p.Claim.Levels)
	}
	return nil
}

// verifyAnyLevel takes any number of statements, since those that are to be merged need not fit one file.
func (v Verifier) verifyAnyLevel(p *Proof) error {
	if err := v.checkClaim(p); err != nil {
		return err
	}
	return parallel.Each(len(p.Statements), func(i int) error {
		return p.Statements[i].Check(v.Keys, p.Proofs[i])
	})
}

// checkClaim shows that the claim follows if the statements are true.
//
// All that it says of a match must follow from that match's setup and two states. The statements'
// spans must lead from the first of those states to the second, under the keys of the match's own
// game. Each match takes its spans in order and none may be left, so no span serves twice.
func (v Verifier) checkClaim(p *Proof) error {
	switch {
	case len(p.Proofs) != len(p.Statements):
		return invalid("it has %d proofs for %d statements", len(p.Proofs), len(p.Statements))
	case len(p.Claim.Matches) == 0:
		return invalid("it claims nothing")
	case slices.ContainsFunc(p.Statements, func(s Statement) bool { return s.Role() == keys.RoleLift }):
		return invalid("it has a lift, which only a join can take")
	}
	matches := make([]checkedMatch, len(p.Claim.Matches))
	err := parallel.Each(len(matches), func(i int) (err error) {
		matches[i], err = v.checkMatch(p.Claim.Matches[i])
		return err
	})
	if err != nil {
		return err
	}
	if err := checkSpans(matches, p.Statements); err != nil {
		return err
	}
	levels := levelsOf(matches[0].summary)
	if len(matches) > 1 {
		levels = []game.Level{LevelTournament}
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
		for _, run := range s.Runs() {
			isUsed[run.Leaf.Circuit] = true
		}
	}
	for _, g := range v.Games {
		action := keys.ActionCircuit(g)
		if isUsed[action.Name] {
			if _, err := v.Keys.KeyFor(action, g.Pins().Action...); err != nil {
				return err
			}
		}
		pack := keys.PackCircuit(g)
		if isUsed[pack.Name] && !g.HasSecrets() {
			if _, err := v.Keys.KeyFor(pack, g.Pins().Pack...); err != nil {
				return err
			}
		}
	}
	return nil
}

// A checkedMatch is what follows from a match's setup and the two states claimed of it.
type checkedMatch struct {
	id      game.Digest
	game    *rules.Game
	summary game.Summary
}

// checkMatch checks a match's agreement, and that the rest of its claim follows from its states.
func (v Verifier) checkMatch(claimed MatchClaim) (checkedMatch, error) {
	start, err := claimed.Begin(v.Games, v.Keys)
	if isAboutOwnKeys(err) {
		return checkedMatch{}, err
	}
	if err != nil {
		return checkedMatch{}, invalid("%v", err)
	}
	derived, summary, err := claimOf(claimed.Agreement, start, claimed.From, claimed.To)
	if err != nil {
		return checkedMatch{}, invalid("%v", err)
	}
	id := start.Match()
	if !reflect.DeepEqual(claimed.Summary, derived.Summary) {
		return checkedMatch{}, invalid("what it says of match %s does not follow from the setup and states", id)
	}
	return checkedMatch{id: id, game: start.Game(), summary: summary}, nil
}

// isAboutOwnKeys reports whether an error leaves it open that the proof holds under other keys.
func isAboutOwnKeys(err error) bool {
	return errors.Is(err, keys.ErrMissing) || errors.Is(err, keys.ErrMismatch) || errors.Is(err, keys.ErrDamaged)
}

// checkSpans checks that the statements' spans lead through each match in turn, and through nothing
// else. It also checks that no match is there twice, and that those of a tournament have finished.
func checkSpans(matches []checkedMatch, statements []Statement) error {
	spans := provedSpans(statements)
	isTournament := len(matches) > 1
	seen := map[game.Digest]bool{}
	for _, m := range matches {
		if seen[m.id] {
			return invalid("it has match %s twice", m.id)
		}
		seen[m.id] = true
		if isTournament && !m.summary.Finished {
			return invalid("match %s of its tournament is not a finished game", m.id)
		}
		rest, err := m.follow(spans)
		if err != nil {
			return invalid("in match %s, %v", m.id, err)
		}
		spans = rest
	}
	if len(spans) > 0 {
		return invalid("it has spans that belong to no match")
	}
	return nil
}

// A provedSpan is one span of a statement, with the circuit of its leaves.
type provedSpan struct {
	Span
	leafCircuit string
}

func provedSpans(statements []Statement) []provedSpan {
	var spans []provedSpan
	for _, s := range statements {
		for _, run := range s.Runs() {
			for _, span := range run.Spans {
				spans = append(spans, provedSpan{Span: span, leafCircuit: run.Leaf.Circuit})
			}
		}
	}
	return spans
}

// follow takes from the front of spans those that lead through the match, and returns the rest.
func (m checkedMatch) follow(spans []provedSpan) (rest []provedSpan, err error) {
	circuits := leafCircuits(m.game)
	at := m.summary.From
	for at != m.summary.To {
		if len(spans) == 0 || spans[0].From != at {
			return nil, errors.New("the spans do not lead from its first state to its last")
		}
		// A leaf of another game shows nothing about this game's rules.
		if !containsCircuit(circuits, spans[0].leafCircuit) {
			return nil, fmt.Errorf("a span is not proved by a circuit of %s", m.game.Name)
		}
		at = spans[0].To
		spans = spans[1:]
	}
	return spans, nil
}
