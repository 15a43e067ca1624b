package cli

import (
	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/cli/internal/detect"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/jsonfile"
	"github.com/turnfold/turnfold/standings"
)

// MOVING: use detect.HasFinished.
func (c call) isFinished(match *game.Match) bool { return detect.HasFinished(match, c.games) }

// MOVING: use standings.CountedFile. standings.WriteRoster writes the roster that goes with it.
type countedFile = standings.CountedFile

// MOVING: leave the header out, as standings.CountedFile.Marshal fills it in.
var countedFormat jsonfile.Format

// MOVING: use playerNames.
type roster = playerNames

// MOVING: use c.playerNames.
func (c call) roster() playerNames { return c.playerNames() }

// MOVING: use names.outcome.
func (names playerNames) verdict(players []action.PublicKey, o game.Outcome) string {
	return names.outcome(players, o)
}

// MOVING: use c.newPrintedTranscript.
func (c call) newStory(bool) *transcript { return c.newPrintedTranscript() }

// MOVING: use add.
func (s *transcript) tell(t *game.Transition) error { return s.add(t) }

// MOVING: use printEnd.
func (s *transcript) close(end *game.Position) { s.printEnd(end) }
