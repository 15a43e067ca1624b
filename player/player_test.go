package player_test

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"sync"
	"testing"

	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/player"
)

func TestEachStepSaysWhoIsAwaited(t *testing.T) {
	eachJournal(t, func(t *testing.T, journal newJournal) {
		red, blue, _, m := offer(t, journal, "")
		expectWait(t, red.look(m), 1, player.ToJoin)
		red.refusesToAct(m, pass, player.ErrWaiting)

		m = blue.join(m)
		expectWait(t, red.look(m), 0, player.ToConsent)
		m = red.act(m, nil)
		expectWait(t, red.look(m), 0, player.ToAct)
		m = red.act(m, shoot(2))
		expectWait(t, red.look(m), 1, player.ToCountersign)
		red.refusesToAct(m, pass, player.ErrWaiting)

		m = blue.act(m, resign)
		if got := red.look(m).Awaited(); got != nil {
			t.Errorf("a finished match awaits %v", got)
		}
	})
}

func TestOnlyThoseWhoJoinedCanSign(t *testing.T) {
	eachJournal(t, func(t *testing.T, journal newJournal) {
		red, blue, umpire, offered := offer(t, journal, "")
		_, err := umpire.Join(t.Context(), offered)
		expect(t, err, player.ErrNoSeat)

		joined := blue.join(offered)
		stranger := newParty(t, journal)
		_, err = stranger.Join(t.Context(), joined)
		expect(t, err, player.ErrNoSeat)
		stranger.refusesToAct(joined, resign, player.ErrNoSeat)

		spectator := stranger
		spectator.Signer = nil
		spectator.refusesToAct(joined, resign, player.ErrNoSeat)

		// The key alone is not enough, since the seed is in the journal.
		red.Journal = journal(t)
		red.refusesToAct(joined, pass, player.ErrNoSeat)
	})
}

func TestNothingIsSignedOrRecordedBeforeTheTermsAreAgreed(t *testing.T) {
	eachJournal(t, func(t *testing.T, journal newJournal) {
		_, blue, _, offered := offer(t, journal, "")
		blue.BeforeConsent = func(view *player.View) error {
			if view.Match.Consents[view.Seat] != nil {
				t.Error("the consent came first")
			}
			return io.EOF
		}
		_, err := blue.Join(t.Context(), offered)
		expect(t, err, io.EOF)
		if matches := blue.matches(); len(matches) > 0 {
			t.Errorf("the journal has %d matches", len(matches))
		}
	})
}

func TestTheGivenMatchIsNotChanged(t *testing.T) {
	red, blue, _, offered := offer(t, inMemory, "")
	before := fileOf(t, offered)
	joined := blue.join(offered)
	if !bytes.Equal(fileOf(t, offered), before) {
		t.Error("Join changed the offer")
	}
	before = fileOf(t, joined)
	red.act(joined, pass)
	if !bytes.Equal(fileOf(t, joined), before) {
		t.Error("Act changed the match")
	}
}

func TestARepeatedCallGivesTheSameMatch(t *testing.T) {
	eachJournal(t, func(t *testing.T, journal newJournal) {
		red, blue, _, offered := offer(t, journal, "")
		joined := blue.join(offered)
		expectSameMatch(t, blue.join(offered), joined)

		sent := red.act(joined, shoot(2))
		expectSameMatch(t, red.act(joined, shoot(2)), sent)
		expectSameMatch(t, red.act(sent, shoot(2)), sent)
	})
}

func TestARollCannotBeRewound(t *testing.T) {
	eachJournal(t, func(t *testing.T, journal newJournal) {
		red, blue, _, first := start(t, journal, "")
		cheat := red.clone()
		sent := red.act(first, shoot(2))
		red.refusesToAct(first, shoot(3), player.ErrForked)

		blue.act(sent, nil)
		blue.refusesToAct(cheat.act(first, shoot(3)), nil, player.ErrForked)
	})
}

func TestConcurrentCallsSignOneAction(t *testing.T) {
	eachJournal(t, func(t *testing.T, journal newJournal) {
		red, _, _, first := start(t, journal, "")
		signed := make(chan *game.Match, 8)
		var rivals sync.WaitGroup
		for i := range cap(signed) {
			rivals.Go(func() {
				view, err := red.Act(t.Context(), first, move(1, i+1, 0))
				if err == nil {
					signed <- view.Match
				} else if !errors.Is(err, player.ErrForked) {
					t.Error(err)
				}
			})
		}
		rivals.Wait()
		if len(signed) != 1 {
			t.Fatalf("%d different actions were signed at one position", len(signed))
		}
		expectSameMatch(t, red.matches()[0].Match, <-signed)
	})
}

func TestASecondBranchNamesItsSigner(t *testing.T) {
	eachJournal(t, func(t *testing.T, journal newJournal) {
		red, blue, _, first := start(t, journal, "")
		passed := red.act(first, pass)
		cheat := blue.clone()
		red.act(blue.act(passed, pass), pass)

		branch := cheat.act(passed, move(2, 10, 40))
		const accusation = "seat 1 has signed two versions of action 2"
		message := red.refusesToAct(branch, nil, player.ErrForked)
		if !strings.Contains(message, accusation) {
			t.Errorf("got the error %q", message)
		}

		branch.Actions[1].Params["x"]++
		message = red.refusesToAct(branch, nil, player.ErrForked)
		if strings.Contains(message, accusation) {
			t.Errorf("an altered match accuses a seat: %s", message)
		}
	})
}

func TestAnEndingThatWasSeenCannotBeTakenBack(t *testing.T) {
	eachJournal(t, func(t *testing.T, journal newJournal) {
		red, blue, _, first := start(t, journal, "")
		passed := red.act(first, pass)
		cheat := blue.clone()
		ending := blue.act(passed, resign)
		red.look(ending)

		red.refusesToAct(cheat.act(passed, pass), pass, player.ErrForked)
		expectSameMatch(t, red.matches()[0].Match, ending)
	})
}
