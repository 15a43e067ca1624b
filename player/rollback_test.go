package player_test

import (
	"testing"

	"github.com/turnfold/turnfold/player"
)

func TestRestoredJournalRevealsNoDiceSecretTwice(t *testing.T) {
	eachJournal(t, func(t *testing.T, journal newJournal) {
		red, blue, _, first := start(t, journal, "")
		cheat := red.clone()
		restored := blue.clone()
		sent := blue.act(red.act(first, shoot(2)), nil)
		fork := cheat.act(first, shoot(3))

		check(t, player.MarkRestored(t.Context(), restored.Journal))
		if !restored.matches()[0].RolledBack {
			t.Error("the restored match is not marked")
		}
		restored.refusesToAct(fork, nil, player.ErrRolledBack)
		expect(t, restored.resume(fork, nil), player.ErrRolledBack)
		restored.clone().act(sent, resign)

		check(t, restored.resume(sent, nil))
		restored.refusesToAct(fork, nil, player.ErrForked)
		restored.act(red.act(sent, pass), pass)
	})
}

func TestOldCopyOfAJournalStopsAtItsOwnForgottenSignature(t *testing.T) {
	eachJournal(t, func(t *testing.T, journal newJournal) {
		red, blue, _, first := start(t, journal, "")
		cheat := red.clone()
		old := blue.clone()
		sent := blue.act(red.act(first, shoot(2)), nil)

		old.refusesToAct(red.act(sent, pass), pass, player.ErrRolledBack)
		old.refusesToAct(cheat.act(first, shoot(3)), nil, player.ErrRolledBack)
	})
}
