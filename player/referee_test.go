package player_test

import (
	"errors"
	"io"
	"testing"
	"testing/synctest"
	"time"

	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/player"
)

// withFakeClock is [eachJournal] with a simulated clock, so that a sleep takes no time.
func withFakeClock(t *testing.T, test func(*testing.T, newJournal)) {
	eachJournal(t, func(t *testing.T, journal newJournal) {
		synctest.Test(t, func(t *testing.T) { test(t, journal) })
	})
}

func TestTimeoutNeedsANoticeThatHasRunOut(t *testing.T) {
	periods := map[string]time.Duration{"": player.DefaultNoticePeriod, "cup notice=90m": 90 * time.Minute}
	for context, period := range periods {
		withFakeClock(t, func(t *testing.T, journal newJournal) {
			red, _, umpire, first := start(t, journal, context)
			m := red.act(first, pass)
			expect(t, umpire.timeOut(m), player.ErrNoNotice)

			failToPublish := func(*player.Notice) error { return io.ErrShortWrite }
			_, err := umpire.GiveNotice(t.Context(), m, nil, failToPublish)
			expect(t, err, io.ErrShortWrite)
			time.Sleep(period)
			expect(t, umpire.timeOut(m), player.ErrNoNotice)

			check(t, umpire.giveNotice(m))
			time.Sleep(period - time.Second)
			expect(t, umpire.timeOut(m), player.ErrNoticeRunning)
			time.Sleep(time.Second)
			_, err = umpire.Timeout(t.Context(), m, new(0))
			expect(t, err, player.ErrWaiting)

			view, err := umpire.Timeout(t.Context(), m, nil)
			check(t, err)
			if outcome := view.Position.Outcome(); *outcome.Winner != 0 || *outcome.EndedBy != game.ByTimeout {
				t.Errorf("seat %d won by %s", *outcome.Winner, *outcome.EndedBy)
			}
		})
	}
}

// Each case plays on from the first position. It returns the match on which a notice is
// given, and the reply that the referee is then shown.
var replies = []struct {
	name string
	want error
	play func(red, blue party, first *game.Match) (accusing, reply *game.Match)
}{
	{
		name: "the same match",
		play: func(red, _ party, first *game.Match) (accusing, reply *game.Match) {
			accusing = red.act(first, pass)
			return accusing, accusing
		},
	},
	{
		name: "an older match",
		play: func(red, _ party, first *game.Match) (accusing, reply *game.Match) {
			return red.act(first, pass), first
		},
	},
	{
		name: "a longer match",
		want: player.ErrAnswered,
		play: func(red, blue party, first *game.Match) (accusing, reply *game.Match) {
			return first, blue.act(red.act(first, pass), pass)
		},
	},
	{
		name: "a single move",
		want: player.ErrAnswered,
		play: func(red, blue party, first *game.Match) (accusing, reply *game.Match) {
			accusing = red.act(first, pass)
			return accusing, blue.act(accusing, move(2, 10, 40))
		},
	},
	{
		name: "an attack",
		want: player.ErrAnswered,
		play: func(red, _ party, first *game.Match) (accusing, reply *game.Match) {
			return first, red.act(first, shoot(2))
		},
	},
	{
		name: "a countersignature",
		want: player.ErrAnswered,
		play: func(red, blue party, first *game.Match) (accusing, reply *game.Match) {
			accusing = red.act(first, shoot(2))
			return accusing, blue.act(accusing, nil)
		},
	},
	{
		name: "a resignation",
		want: player.ErrAnswered,
		play: func(red, blue party, first *game.Match) (accusing, reply *game.Match) {
			accusing = red.act(first, shoot(2))
			return accusing, blue.act(accusing, resign)
		},
	},
	{
		name: "a shorter match that the accuser forked",
		want: player.ErrAnswered,
		play: func(red, _ party, first *game.Match) (accusing, reply *game.Match) {
			cheat := red.clone()
			accusing = cheat.act(cheat.act(first, move(1, 5, 0)), pass)
			return accusing, red.act(first, pass)
		},
	},
	{
		name: "a fork by the accused",
		play: func(red, blue party, first *game.Match) (accusing, reply *game.Match) {
			passed := red.act(first, pass)
			cheat := blue.clone()
			accusing = red.act(blue.act(passed, pass), pass)
			return accusing, cheat.act(passed, move(2, 10, 40))
		},
	},
}

func TestWhatAnswersANotice(t *testing.T) {
	for _, c := range replies {
		t.Run(c.name, func(t *testing.T) {
			withFakeClock(t, func(t *testing.T, journal newJournal) {
				red, blue, umpire, first := start(t, journal, "")
				accusing, reply := c.play(red, blue, first)
				check(t, umpire.giveNotice(accusing))

				// A reply has reached the referee even if it is read without the referee's key.
				spectator := umpire
				spectator.Signer = nil
				spectator.look(reply)

				time.Sleep(player.DefaultNoticePeriod)
				expect(t, umpire.timeOut(accusing), c.want)
				if c.want != nil {
					expect(t, umpire.giveNotice(accusing), c.want)
				}
			})
		})
	}
}

// If it could, the accused would seem to have caught the attacker in a fork.
func TestAnUnsignedFieldCannotAnswerANotice(t *testing.T) {
	eachJournal(t, func(t *testing.T, journal newJournal) {
		red, _, umpire, first := start(t, journal, "")
		altered := red.act(first, shoot(2))
		altered.Pending.Commitment = altered.Pending.Reveal.Next
		_, err := umpire.Look(t.Context(), altered)
		if _, refused := errors.AsType[*game.Rejection](err); !refused {
			t.Errorf("got error %v, want a rejection", err)
		}
	})
}

func TestRefereeSeesTheTrueMatchAfterATimeoutAndSignsNoOther(t *testing.T) {
	withFakeClock(t, func(t *testing.T, journal newJournal) {
		red, _, umpire, first := start(t, journal, "")
		check(t, umpire.giveNotice(first))
		time.Sleep(player.DefaultNoticePeriod)
		check(t, umpire.timeOut(first))

		truth := red.act(first, pass)
		view := umpire.look(truth)
		if view.Awaited().Seat != 1 || view.OtherTimeout != 1 {
			t.Errorf("it awaits %v, beside a timeout as action %d", view.Awaited(), view.OtherTimeout)
		}
		expect(t, umpire.giveNotice(truth), player.ErrForked)
	})
}

func TestRestoreWithdrawsANotice(t *testing.T) {
	withFakeClock(t, func(t *testing.T, journal newJournal) {
		_, _, umpire, first := start(t, journal, "")
		check(t, umpire.giveNotice(first))
		check(t, player.MarkRestored(t.Context(), umpire.Journal))
		time.Sleep(player.DefaultNoticePeriod)
		expect(t, umpire.timeOut(first), player.ErrNoNotice)
	})
}

func TestNoticeTerms(t *testing.T) {
	setup := game.Setup{Context: "notice board=3 notice-at=https://club.example/?a=b notice=2h"}
	want := player.NoticeTerms{Place: "https://club.example/?a=b", Period: 2 * time.Hour}
	terms, err := player.NoticeTermsOf(setup)
	if err != nil || terms != want {
		t.Errorf("got %v and error %v, want %v", terms, err, want)
	}

	defaults := player.NoticeTerms{Period: player.DefaultNoticePeriod}
	for _, context := range []string{"notice=soon", "notice=0s", "notice=-1h", "notice=9h notice=1s", "notice-at="} {
		terms, err := player.NoticeTermsOf(game.Setup{Context: context})
		if err == nil || terms != defaults {
			t.Errorf("%q gave %v and error %v", context, terms, err)
		}
	}
}
