package player_test

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/jsonfile"
	"github.com/turnfold/turnfold/player"
)

var errFault = errors.New("the journal failed")

// A faultyJournal fails at one of its operations, and works before and after that.
type faultyJournal struct {
	player.Journal
	// failAt is the number of the operation that fails, from 1.
	failAt int
	// persists holds if a write or a deletion that reports failure still takes effect.
	persists   bool
	operations int
}

func (j *faultyJournal) nextFails() bool {
	j.operations++
	return j.operations == j.failAt
}

func (j *faultyJournal) change(apply func() error) error {
	if !j.nextFails() {
		return apply()
	}
	if j.persists {
		return errors.Join(errFault, apply())
	}
	return errFault
}

func (j *faultyJournal) Lock(ctx context.Context, name string) (func() error, error) {
	if j.nextFails() {
		return nil, errFault
	}
	unlock, err := j.Journal.Lock(ctx, name)
	faultyUnlock := func() error {
		err := unlock()
		if j.nextFails() {
			return errFault
		}
		return err
	}
	return faultyUnlock, err
}

func (j *faultyJournal) Open(ctx context.Context, name string) (io.ReadCloser, error) {
	if j.nextFails() {
		return nil, errFault
	}
	return j.Journal.Open(ctx, name)
}

func (j *faultyJournal) List(ctx context.Context, folder string) ([]string, error) {
	if j.nextFails() {
		return nil, errFault
	}
	return j.Journal.List(ctx, folder)
}

func (j *faultyJournal) Write(ctx context.Context, name string, data []byte) error {
	return j.change(func() error { return j.Journal.Write(ctx, name, data) })
}

func (j *faultyJournal) Delete(ctx context.Context, name string) error {
	return j.change(func() error { return j.Journal.Delete(ctx, name) })
}

// failEachOperation makes a call fail at its first use of the journal, then at its second,
// and so on, each time on a clone of the party. A call that fails must release nothing, and
// succeed when it is repeated. Then verify sees the clone, and what the repetition gave.
func failEachOperation(p party, call func(party) (*player.View, error), verify func(party, *game.Match)) {
	t := p.t
	for _, persists := range []bool{false, true} {
		for failAt := 1; ; failAt++ {
			cloned := p.clone()
			faulty := &faultyJournal{Journal: cloned.Journal, failAt: failAt, persists: persists}
			cloned.Journal = faulty
			view, err := call(cloned)
			if faulty.operations < failAt {
				check(t, err)
				break
			}
			if !errors.Is(err, errFault) || view != nil {
				t.Fatalf("when operation %d failed, the call gave the view %v and the error %v", failAt, view, err)
			}
			view, err = call(cloned)
			check(t, err)
			expectSameMatch(t, cloned.matches()[0].Match, view.Match)
			verify(cloned, view.Match)
		}
	}
}

func TestJoinSurvivesAnyFault(t *testing.T) {
	eachJournal(t, func(t *testing.T, journal newJournal) {
		red, blue, _, offered := offer(t, journal, "")
		join := func(blue party) (*player.View, error) { return blue.Join(t.Context(), offered) }
		failEachOperation(blue, join, func(blue party, joined *game.Match) {
			// Blue can countersign only if the recorded seed is the one that it committed to.
			blue.act(red.clone().act(joined, shoot(2)), nil)
		})
	})
}

func TestCountersigningSurvivesAnyFault(t *testing.T) {
	eachJournal(t, func(t *testing.T, journal newJournal) {
		red, blue, _, first := start(t, journal, "")
		fork := red.clone().act(first, shoot(3))
		sent := red.act(first, shoot(2))
		countersign := func(blue party) (*player.View, error) { return blue.Act(t.Context(), sent, nil) }
		failEachOperation(blue, countersign, func(blue party, rolled *game.Match) {
			if len(rolled.Actions) != 1 {
				t.Errorf("the match has %d actions, want the roll alone", len(rolled.Actions))
			}
			blue.refusesToAct(fork, nil, player.ErrForked)
		})
	})
}

func TestResumeSurvivesAnyFault(t *testing.T) {
	eachJournal(t, func(t *testing.T, journal newJournal) {
		red, first := startWolf(t, journal)
		restored := red.clone()
		check(t, player.MarkRestored(t.Context(), restored.Journal))
		sent := red.act(first, hide(13))
		resume := func(red party) (*player.View, error) { return red.Resume(t.Context(), sent, hide(13)) }
		failEachOperation(restored, resume, func(red party, resumed *game.Match) {
			red.act(resumed, kill(8))
		})
	})
}

func TestTimeoutSurvivesAnyFault(t *testing.T) {
	withFakeClock(t, func(t *testing.T, journal newJournal) {
		red, _, umpire, first := start(t, journal, "")
		check(t, umpire.giveNotice(first))
		time.Sleep(player.DefaultNoticePeriod)
		late := red.act(first, pass)
		timeOut := func(umpire party) (*player.View, error) { return umpire.Timeout(t.Context(), first, nil) }
		failEachOperation(umpire, timeOut, func(umpire party, _ *game.Match) {
			expect(t, umpire.giveNotice(late), player.ErrForked)
		})
	})
}

// brokenWrites is a journal whose every write reports failure.
type brokenWrites struct {
	player.Journal
	persists bool
}

func (j brokenWrites) Write(ctx context.Context, name string, data []byte) error {
	if j.persists {
		return errors.Join(errFault, j.Journal.Write(ctx, name, data))
	}
	return errFault
}

func TestAWriteThatWasLostLeavesThePlayerFreeToChoose(t *testing.T) {
	eachJournal(t, func(t *testing.T, journal newJournal) {
		red, _, _, first := start(t, journal, "")
		broken := red
		broken.Journal = brokenWrites{Journal: red.Journal}
		broken.refusesToAct(first, shoot(2), errFault)

		red.act(first, shoot(3))
	})
}

func TestAWriteThatFailedYetPersistedBindsThePlayer(t *testing.T) {
	eachJournal(t, func(t *testing.T, journal newJournal) {
		red, blue, _, first := start(t, journal, "")
		broken := red
		broken.Journal = brokenWrites{Journal: red.Journal, persists: true}
		broken.refusesToAct(first, shoot(2), errFault)

		red.refusesToAct(first, shoot(3), player.ErrForked)
		blue.act(red.act(first, shoot(2)), nil)
	})
}

func TestADamagedRecordIsNamedAndNotTakenForNone(t *testing.T) {
	eachJournal(t, func(t *testing.T, journal newJournal) {
		_, blue, _, offered := offer(t, journal, "")
		blue.join(offered)
		name := list(t, blue.Journal, ".")[0]
		check(t, blue.Journal.Write(t.Context(), name, []byte("{")))

		_, err := blue.Join(t.Context(), offered)
		if err == nil || !strings.Contains(err.Error(), blue.Journal.Describe(name)+" is damaged") {
			t.Errorf("got the error %v", err)
		}
		if errors.Is(err, jsonfile.ErrMalformed) {
			t.Error("the fault is put down to the caller's match")
		}
	})
}
