package player

import (
	"errors"
	"io"
	"testing"
	"testing/synctest"
	"time"

	"github.com/turnfold/turnfold/game"
)

// Under synctest the clock is simulated, so no test here waits.

func TestTimeoutNeedsANoticeThatHasRunOut(t *testing.T) {
	for context, period := range map[string]time.Duration{"": DefaultNoticePeriod, "cup notice=90m": 90 * time.Minute} {
		synctest.Test(t, func(t *testing.T) {
			red, _, umpire, file := start(t, context)
			file = red.act(file, pass)
			expect(t, umpire.timeOut(file), ErrNoNotice)

			_, err := umpire.GiveNotice(file, nil, func(*Notice) error { return io.ErrShortWrite })
			expect(t, err, io.ErrShortWrite)
			time.Sleep(period)
			expect(t, umpire.timeOut(file), ErrNoNotice)

			check(t, umpire.giveNotice(file))
			time.Sleep(period - time.Second)
			expect(t, umpire.timeOut(file), ErrNoticeRunning)
			time.Sleep(time.Second)
			_, err = umpire.Timeout(t.Context(), file, new(0))
			expect(t, err, ErrWaiting)

			table, err := umpire.Timeout(t.Context(), file, nil)
			check(t, err)
			if outcome := table.Position.Outcome(); *outcome.Winner != 0 || *outcome.EndedBy != game.ByTimeout {
				t.Errorf("seat %d won by %s", *outcome.Winner, *outcome.EndedBy)
			}
		})
	}
}

func TestWhatAnswersANotice(t *testing.T) {
	// Each case returns the file on which a notice is given, and then what the referee is shown.
	type story func(red, blue party, first *game.Match) (accusing, reply *game.Match)
	for name, c := range map[string]struct {
		story story
		want  error
	}{
		"the same file": {want: nil, story: func(red, _ party, first *game.Match) (_, _ *game.Match) {
			file := red.act(first, pass)
			return file, file
		}},
		"an older file": {want: nil, story: func(red, _ party, first *game.Match) (_, _ *game.Match) {
			return red.act(first, pass), first
		}},
		"a longer file": {want: ErrAnswered, story: func(red, blue party, first *game.Match) (_, _ *game.Match) {
			return first, blue.act(red.act(first, pass), pass)
		}},
		"a single move": {want: ErrAnswered, story: func(red, blue party, first *game.Match) (_, _ *game.Match) {
			file := red.act(first, pass)
			return file, blue.act(file, move(2, 10, 40))
		}},
		"an attack": {want: ErrAnswered, story: func(red, _ party, first *game.Match) (_, _ *game.Match) {
			return first, red.act(first, shoot(2))
		}},
		"a countersignature": {want: ErrAnswered, story: func(red, blue party, first *game.Match) (_, _ *game.Match) {
			file := red.act(first, shoot(2))
			return file, blue.act(file, nil)
		}},
		"a resignation": {want: ErrAnswered, story: func(red, blue party, first *game.Match) (_, _ *game.Match) {
			file := red.act(first, shoot(2))
			return file, blue.act(file, resign)
		}},
		"a shorter file that the accuser forked": {
			want: ErrAnswered,
			story: func(red, _ party, first *game.Match) (_, _ *game.Match) {
				cheat := red.copyHome()
				return cheat.act(cheat.act(first, move(1, 5, 0)), pass), red.act(first, pass)
			},
		},
		"a fork by the accused": {want: nil, story: func(red, blue party, first *game.Match) (_, _ *game.Match) {
			file := red.act(first, pass)
			cheat := blue.copyHome()
			return red.act(blue.act(file, pass), pass), cheat.act(file, move(2, 10, 40))
		}},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				red, blue, umpire, first := start(t, "")
				accusing, reply := c.story(red, blue, first)
				check(t, umpire.giveNotice(accusing))
				// The referee need not name itself to have been reached.
				spectator := umpire
				spectator.Me = nil
				spectator.look(reply)
				time.Sleep(DefaultNoticePeriod)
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
	red, _, umpire, file := start(t, "")
	altered := *red.act(file, shoot(2))
	altered.Pending.Commitment = altered.Pending.Reveal.Next
	_, err := umpire.Look(&altered)
	if _, refused := errors.AsType[*game.Rejection](err); !refused {
		t.Errorf("got error %v, want a rejection", err)
	}
}

func TestRefereeSeesTheTrueFileAfterATimeoutAndSignsNoOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		red, _, umpire, first := start(t, "")
		check(t, umpire.giveNotice(first))
		time.Sleep(DefaultNoticePeriod)
		check(t, umpire.timeOut(first))

		truth := red.act(first, pass)
		if table := umpire.look(truth); table.Awaited().Seat != 1 || table.OtherTimeout != 1 {
			t.Errorf("it awaits %v, beside a timeout as action %d", table.Awaited(), table.OtherTimeout)
		}
		expect(t, umpire.giveNotice(truth), ErrForked)
	})
}

func TestRestoreWithdrawsANotice(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, _, umpire, file := start(t, "")
		check(t, umpire.giveNotice(file))
		check(t, MarkRestored(umpire.Dir))
		time.Sleep(DefaultNoticePeriod)
		expect(t, umpire.timeOut(file), ErrNoNotice)
	})
}

func TestNoticeTerms(t *testing.T) {
	terms, err := NoticeTermsOf(game.Setup{Context: "notice board=3 notice-at=https://club.example/?a=b notice=2h"})
	if want := (NoticeTerms{"https://club.example/?a=b", 2 * time.Hour}); err != nil || terms != want {
		t.Errorf("got %v and error %v, want %v", terms, err, want)
	}
	for _, context := range []string{"notice=soon", "notice=0s", "notice=-1h", "notice=9h notice=1s", "notice-at="} {
		terms, err := NoticeTermsOf(game.Setup{Context: context})
		if err == nil || terms != (NoticeTerms{Period: DefaultNoticePeriod}) {
			t.Errorf("%q gave %v and error %v", context, terms, err)
		}
	}
}
