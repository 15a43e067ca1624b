package game

import (
	"io"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/internal/jsonfile"
)

// Limits on a match, and on the file or script that holds it.
const (
	MaxActions    = 100_000
	MaxMatchBytes = 128 << 20
)

var matchFormat = jsonfile.Format{Name: "turnfold-match", Version: 1, MaxBytes: MaxMatchBytes}

// A Match is the public record of one playing of a game: what was agreed, and each
// signed action since. It holds nothing secret.
//
// A match that replays is legal, but need not be the one that was played: a seat can
// sign another action at an earlier position. Keep the file, which shows who did.
type Match struct {
	Agreement
	Actions []action.Signed `json:"actions"`
	// Pending is an action that has been sent, and awaits its countersignature. It
	// is no part of the match until it has that.
	Pending *action.Signed `json:"pending,omitzero"`
}

type matchFile struct {
	jsonfile.Header
	Match
}

// ReadMatch decodes a match file. Only [Match.Replay] checks what it says.
func ReadMatch(r io.Reader) (*Match, error) {
	file, err := jsonfile.Read[matchFile](r, matchFormat)
	if err != nil {
		return nil, err
	}
	err = checkLength(len(file.Actions))
	return &file.Match, err
}

func checkLength(actions int) error {
	if actions > MaxActions {
		return jsonfile.Malformed("%d actions are over the limit of %d", actions, MaxActions)
	}
	return nil
}

// Marshal returns the match file.
func (m *Match) Marshal() ([]byte, error) {
	return jsonfile.Marshal(matchFile{Header: matchFormat.Header(), Match: *m})
}
