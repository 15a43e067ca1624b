package aggregator

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
)

var (
	// ErrSelection reports an action, turn or phase that the match does not have.
	ErrSelection = errors.New("nothing to prove")
	// ErrEmptyPhase reports a phase in which nobody acted, which has no proof.
	ErrEmptyPhase = errors.New("empty phase")
	// ErrUnfinished reports a game or turn that has not ended.
	ErrUnfinished = errors.New("unfinished")
)

// A Selection picks the part of a match to prove: one action, one turn, one phase
// of a turn, or with its zero value the whole game. Numbers count from 1.
type Selection struct {
	Action int
	Turn   int
	Phase  string
}

func (s Selection) level() game.Level {
	switch {
	case s.Action != 0:
		return game.LevelAction
	case s.Phase != "":
		return game.LevelPhase
	case s.Turn != 0:
		return game.LevelTurn
	}
	return game.LevelGame
}

func (s Selection) includes(t *game.Transition) bool {
	return (s.Action == 0 || s.Action == t.After.Actions()) &&
		(s.Turn == 0 || s.Turn == t.Turn) &&
		(s.Phase == "" || strings.EqualFold(s.Phase, t.Phase))
}

// A Plan is a claim that is true, with what it takes to prove it.
type Plan struct {
	Level game.Level
	// Claim has the matches of Parts, and then those of the proofs it carries.
	Claim Claim
	Parts []*Part

	carried      []*Proof
	isTournament bool // even of one match
}

// A Part is a run of legal actions of one match.
type Part struct {
	// Match is the whole match, and Final the digest of its latest state.
	Match *game.Match
	Final game.Digest

	states      []game.Digest // the first, and each one after it
	checkpoints []*game.Position
}

// NewPlan replays a match and selects a part of it, so that an illegal action, a
// [*game.Rejection], is named before any long work. The keys are needed only for
// a game with secrets.
func NewPlan(games game.Games, own *keys.Verifier, m *game.Match, s Selection) (*Plan, error) {
	if s.Action != 0 && (s.Turn != 0 || s.Phase != "") || s.Phase != "" && s.Turn == 0 {
		return nil, fmt.Errorf("%w: choose an action, a turn, or a turn and its phase", ErrSelection)
	}
	var start, to *game.Position
	part := &Part{Match: m}
	turns := 0
	end, err := m.Replay(games, own, func(t *game.Transition) error {
		turns = t.Turn
		if start == nil {
			start = t.Before
		}
		if to == nil && s.includes(t) {
			part.states = []game.Digest{t.Before.Digest()}
			to = t.Before
		}
		if t.Before == to && s.includes(t) {
			if part.actions()%checkpointInterval(to) == 0 {
				part.checkpoints = append(part.checkpoints, to)
			}
			part.states = append(part.states, t.After.Digest())
			to = t.After
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	part.Final = end.Digest()
	if to == nil {
		return nil, s.explainAbsence(end, turns)
	}
	claim, span, err := claimOf(m.Agreement, start, part.start().State(), to.State())
	if err != nil {
		return nil, err
	}
	plan := &Plan{Level: s.level(), Claim: Claim{span.Levels, []MatchClaim{claim}}, Parts: []*Part{part}}
	if !plan.Claim.Fills(plan.Level) {
		return nil, fmt.Errorf("%w: the match stops at action %d, before the end of the %s", ErrUnfinished, end.Actions(), plan.Level)
	}
	return plan, nil
}

func (s Selection) explainAbsence(end *game.Position, turns int) error {
	phases := end.Game().Phases
	switch {
	case s.level() == game.LevelGame:
		return fmt.Errorf("%w: the match has no actions", ErrUnfinished)
	case s.Action != 0:
		return fmt.Errorf("%w: there is no action %d, as the match has %d", ErrSelection, s.Action, end.Actions())
	case s.Turn < 1 || s.Turn > turns:
		return fmt.Errorf("%w: there is no turn %d, as the match has %d", ErrSelection, s.Turn, turns)
	case !slices.Contains(phases, strings.ToLower(s.Phase)):
		return fmt.Errorf("%w: there is no phase %.40q, only %s", ErrSelection, s.Phase, strings.Join(phases, ", "))
	}
	return fmt.Errorf("%w: turn %d has no action in its %s phase", ErrEmptyPhase, s.Turn, s.Phase)
}

func (p *Part) actions() int          { return len(p.states) - 1 }
func (p *Part) start() *game.Position { return p.checkpoints[0] }
