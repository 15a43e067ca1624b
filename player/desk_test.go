package player

import (
	"io"
	"strings"
	"testing"
)

func TestNothingIsSignedOrRecordedBeforeTheTermsAreAgreed(t *testing.T) {
	_, blue, _, file := offer(t, "")
	blue.BeforeConsent = func(table *Table) error {
		if table.Match.Consents[table.Seat] != nil {
			t.Error("the consent came first")
		}
		return io.EOF
	}
	_, err := blue.Join(file)
	expect(t, err, io.EOF)
	if matches, err := blue.Matches(); err != nil || len(matches) > 0 {
		t.Errorf("the home has %d matches (error %v)", len(matches), err)
	}
}

func TestASecondBranchNamesItsSigner(t *testing.T) {
	red, blue, _, file := start(t, "")
	file = red.act(file, pass)
	cheat := blue.copyHome()
	red.act(blue.act(file, pass), pass)

	branch := cheat.act(file, move(2, 10, 40))
	const accusation = "seat 1 has signed two versions of action 2"
	if message := red.refusesToAct(branch, nil, ErrForked); !strings.Contains(message, accusation) {
		t.Errorf("got the error %q", message)
	}
	branch.Actions[1].Params["x"]++
	if message := red.refusesToAct(branch, nil, ErrForked); strings.Contains(message, accusation) {
		t.Errorf("an altered file accuses a seat: %s", message)
	}
}

func TestAnEndingThatWasSeenCannotBeTakenBack(t *testing.T) {
	red, blue, _, file := start(t, "")
	file = red.act(file, pass)
	cheat := blue.copyHome()
	ending := blue.act(file, resign)
	red.look(ending)

	red.refusesToAct(cheat.act(file, pass), pass, ErrForked)
	kept, err := red.Matches()
	if err != nil || fingerprint(kept[0]) != fingerprint(ending) {
		t.Errorf("the winner's home does not have the ending (error %v)", err)
	}
}

func TestRestoredHomeRevealsNoDiceSecretTwice(t *testing.T) {
	red, blue, _, first := start(t, "")
	cheat := red.copyHome()
	restored := blue.copyHome()
	sent := blue.act(red.act(first, shoot(2)), nil)
	fork := cheat.act(first, shoot(3))

	check(t, MarkRestored(restored.Dir))
	restored.refusesToAct(fork, nil, ErrRolledBack)
	_, err := restored.Resume(fork, nil)
	expect(t, err, ErrRolledBack)
	restored.copyHome().act(sent, resign)

	_, err = restored.Resume(sent, nil)
	check(t, err)
	restored.refusesToAct(fork, nil, ErrForked)
	restored.act(red.act(sent, pass), pass)
}

func TestOldCopyOfAHomeStopsAtItsOwnForgottenSignature(t *testing.T) {
	red, blue, _, first := start(t, "")
	cheat := red.copyHome()
	old := blue.copyHome()
	sent := blue.act(red.act(first, shoot(2)), nil)

	old.refusesToAct(red.act(sent, pass), pass, ErrRolledBack)
	old.refusesToAct(cheat.act(first, shoot(3)), nil, ErrRolledBack)
}
