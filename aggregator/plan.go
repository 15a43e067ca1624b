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

// isWellFormed reports whether the selection's fields go together.
func (s Selection) isWellFormed() bool {
	if s.Action != 0 {
		return s.Turn == 0 && s.Phase == ""
	}
	return s.Phase == "" || s.Turn != 0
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

	// carried are finished proofs, which go into the plan's proof as they are.
	carried      []*Proof
	isTournament bool // even of one match
	isMerge      bool // whatever the pipeline's shape
}

// A Part is some consecutive legal actions of one match.
type Part struct {
	// Match is the whole match, and Final the digest of its latest state.
	Match *game.Match
	Final game.Digest

	matchStart, end *game.Position

	states      []game.Digest    // before the first action, and after each
	checkpoints []*game.Position // before each pack
	packEnd     int              // the number of the last action of the latest pack, in the whole match
}

func (p *Part) actions() int          { return len(p.states) - 1 }
func (p *Part) start() *game.Position { return p.checkpoints[0] }

// add appends the action that follows the part's last.
func (p *Part) add(t *game.Transition) {
	if len(p.states) == 0 {
		p.states = append(p.states, t.Before.Digest())
	}
	if played := t.Before.Actions(); played >= p.packEnd {
		p.checkpoints = append(p.checkpoints, t.Before)
		p.packEnd = played + game.PackLength(t.Before.Game(), p.Match.Actions[played:])
	}
	p.states = append(p.states, t.After.Digest())
	p.end = t.After
}

// plan returns the plan of the part alone. Its claim may not fill the level.
func (p *Part) plan(level game.Level) (*Plan, error) {
	match, summary, err := claimOf(p.Match.Agreement, p.matchStart, p.start().State(), p.end.State())
	if err != nil {
		return nil, err
	}
	claim := Claim{Levels: levelsOf(summary), Matches: []MatchClaim{match}}
	return &Plan{Level: level, Claim: claim, Parts: []*Part{p}}, nil
}

// NewPlan replays a match and selects a part of it, so that an illegal action, a
// [*game.Rejection], is named before any long work. The keys are needed only for
// a game with secrets.
func NewPlan(games game.Games, own *keys.Verifier, m *game.Match, s Selection) (*Plan, error) {
	if !s.isWellFormed() {
		return nil, fmt.Errorf("%w: choose an action, a turn, or a turn and its phase", ErrSelection)
	}
	part := &Part{Match: m}
	turns := 0
	matchEnd, err := m.Replay(games, own, func(t *game.Transition) error {
		turns = t.Turn
		if part.matchStart == nil {
			part.matchStart = t.Before
		}
		// The part is the first unbroken run of selected actions.
		followsOn := part.end == nil || part.end == t.Before
		if followsOn && s.includes(t) {
			part.add(t)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if part.end == nil {
		return nil, s.explainAbsence(matchEnd, turns)
	}
	part.Final = matchEnd.Digest()

	plan, err := part.plan(s.level())
	if err != nil {
		return nil, err
	}
	if !plan.Claim.Fills(s.level()) {
		return nil, fmt.Errorf("%w: the match stops at action %d, before the end of the %s",
			ErrUnfinished, matchEnd.Actions(), s.level())
	}
	return plan, nil
}

// explainAbsence says why a match that stops at end, after so many turns, has no selected action.
func (s Selection) explainAbsence(end *game.Position, turns int) error {
	phases := end.Game().Phases
	switch {
	case s.level() == game.LevelGame:
		return fmt.Errorf("%w: the match has no actions", ErrUnfinished)
	case s.Action != 0:
		return fmt.Errorf("%w: there is no action %d, as the match has %d", ErrSelection, s.Action, end.Actions())
	case s.Turn < 1 || s.Turn > turns:
		return fmt.Errorf("%w: there is no turn %d, as the match has %d", ErrSelection, s.Turn, turns)
	case len(phases) == 0:
		return fmt.Errorf("%w: %s has no phases", ErrSelection, end.Game().Name)
	case !slices.Contains(phases, strings.ToLower(s.Phase)):
		return fmt.Errorf("%w: there is no phase %.40q, only %s", ErrSelection, s.Phase, strings.Join(phases, ", "))
	}
	return fmt.Errorf("%w: turn %d has no action in its %s phase", ErrEmptyPhase, s.Turn, s.Phase)
}
