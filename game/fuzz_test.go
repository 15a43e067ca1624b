package game_test

import (
	"bytes"
	"errors"
	"os"
	"testing"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/jsonfile"
)

// expectUsersError fails the test on an error that the command line would not show as
// a fault in the user's file.
func expectUsersError(t *testing.T, err error) {
	t.Helper()
	_, isRejection := errors.AsType[*game.Rejection](err)
	if err != nil && !isRejection && !errors.Is(err, jsonfile.ErrMalformed) {
		t.Error(err)
	}
}

func FuzzMatch(f *testing.F) {
	honest := duel(f, 0, stay, shoot, pass0).Match
	f.Add(must(honest.Marshal()))
	f.Fuzz(func(t *testing.T, file []byte) {
		m, err := game.ReadMatch(bytes.NewReader(file))
		if err != nil {
			expectUsersError(t, err)
			return
		}
		_, err = m.Replay(games, nil, func(step *game.Transition) error {
			signed := honest.Actions[step.Before.Actions()]
			if step.Signed.Signature != signed.Signature || step.Narrate() == "" {
				t.Error("an action that nobody signed is legal")
			}
			return nil
		})
		expectUsersError(t, err)
	})
}

func FuzzScript(f *testing.F) {
	identity := func(name string) (action.Signer, error) { return keyOf(byte(len(name))), nil }
	f.Add(must(os.ReadFile("../examples/skirmish.json")))
	f.Fuzz(func(t *testing.T, file []byte) {
		script, err := game.ReadScript(bytes.NewReader(file))
		if err != nil {
			expectUsersError(t, err)
			return
		}
		h, err := script.Start(t.Context(), games, nil, identity)
		if err != nil {
			expectUsersError(t, err)
			return
		}
		err = h.PlayTyped(t.Context(), script.Actions...)
		expectUsersError(t, err)

		written := must(h.Match.Marshal())
		read := must(game.ReadMatch(bytes.NewReader(written)))
		if must(read.Replay(games, nil, nil)).Digest() != h.Position.Digest() {
			t.Error("the match file replays to another state")
		}
	})
}
