package server

import (
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/player/wire"
	"github.com/turnfold/turnfold/server/backup"
)

func TestAnAbsentSeatCancelsAMatchThatHasNotBegun(t *testing.T) {
	s := startLeague(t, leagueTerms("arena"), unproved)
	ada := s.signUp("Ada")
	bo := s.signUp("Bo")
	// Seat 0 is awaited for its seat, then seat 1 for its own, and then seat 0 for its consent.
	for answers, late := range []int{0, 1, 0} {
		p := pair("", ada, bo)
		for seat := range answers {
			p[seat].answer()
		}
		p[1-late].runOutClock()
		if closing := p[1-late].live.Table().Closing; closing.Stage != wire.Cancelled || *closing.Late != late {
			t.Errorf("after %d answers, the table closed with %+v", answers, closing)
		}
	}
}

func (g *guest) expectTimeout(seat int) {
	g.Helper()
	signed := g.runOutClock().Events[0].Action
	if signed == nil || signed.Kind != action.Timeout || signed.Seat != seat {
		g.Fatalf("got the action %+v, want a timeout of seat %d", signed, seat)
	}
}

func TestTheAwaitedSeatIsTimedOut(t *testing.T) {
	s := startLeague(t, leagueTerms("arena"), unproved)
	p := s.begin("Ada", "Bo")
	tooLate := p[0].sign(typedMove)
	p[1].expectTimeout(0)
	s.expectRefusal(p[0].post(tooLate...), httpapi.CodeForkedHistory)

	// A seat that has seen a roll cannot escape it by withholding its countersignature.
	p = s.begin("Cy", "Di")
	p[0].act(typedMove)
	p[0].act(typedShot)
	p[0].expectTimeout(1)
	s.expectMetrics("turnfold_live_timeouts_total 2", `turnfold_live_matches{stage="proving"} 2`)
}

func TestARestartLosesNobodysTime(t *testing.T) {
	disk := vfs.NewCrashableMem()
	s := startLeagueOn(t, disk, leagueTerms("arena"), unproved)
	p := s.begin("Ada", "Bo")
	const used = leagueClock / 2
	// slack is more than any machine takes over this test.
	const slack = 10 * time.Minute
	expectLeft := func(want time.Duration) {
		t.Helper()
		left := time.Duration(p[0].catchUp().Clock.MillisLeft) * time.Millisecond
		if left > want || left < want-slack {
			t.Errorf("the clock has %v, want %v", left, want)
		}
	}
	s.relay.PassTime(used)
	expectLeft(leagueClock - used)
	check(s.stop())
	s = start(t, disk, "", unproved)
	p.moveTo(s)
	expectLeft(leagueClock - used)

	s.relay.PassTime(used / 2)
	p[0].act(typedMove)
	p.moveTo(start(t, disk.CrashClone(vfs.CrashCloneCfg{}), "", unproved))
	expectLeft(leagueClock)
}

func TestWithoutARefereeThereIsNoClock(t *testing.T) {
	terms := leagueTerms("arena")
	terms.NoReferee = true
	terms.ClockSeconds = 0
	s := startLeague(t, terms, unproved)
	p := s.begin("Ada", "Bo")
	if clock := p[0].catchUp().Clock; clock != nil {
		t.Errorf("the clock is %+v", clock)
	}
	s.relay.PassTime(25 * time.Hour)
	if closing := p[1].awaitClosing(); closing.Stage != wire.Cancelled {
		t.Errorf("the table closed with %+v", closing)
	}
}

func TestTheOthersPlayOnWithoutALateSeat(t *testing.T) {
	skipIfShort(t)
	s := startLeague(t, leagueTerms(partyDice.Name))
	p := s.begin("Ada", "Bo", "Cy", "Di")
	p[0].act(typedRoll)
	p[0].expectTimeout(1)
	p = slices.Delete(p, 1, 2).settle()
	for _, g := range p[1:] {
		g.act(typedRoll)
		p.settle()
	}
	if result := p.result(); result.Places[1] != partyDice.Seats {
		t.Errorf("the places are %v", result.Places)
	}
}

func TestASoloRollSpendsAnAttempt(t *testing.T) {
	skipIfShort(t)
	terms := leagueTerms(soloDice.Name)
	terms.MaxAttempts = 2
	disk := vfs.NewCrashableMem()
	s := startLeagueOn(t, disk, terms)
	ada := s.signUp("Ada")
	expectSpent := func(want int) {
		t.Helper()
		survivor := start(t, disk.CrashClone(vfs.CrashCloneCfg{}), "", withLiveGames, unproved)
		if got := must(survivor.board.Player(league, ada.key())).Attempts; got != want {
			t.Errorf("%d attempts are spent, want %d", got, want)
		}
	}

	// Until the roll the player has seen nothing, and so owes nothing.
	pair("", ada).settle()
	if update := ada.runOutClock(); update.Stage != wire.Cancelled {
		t.Errorf("the update is %+v", update)
	}
	expectSpent(0)

	// Three tables are open at once, and only two of them can be rolled.
	var tables []party
	for range 3 {
		again := *ada
		tables = append(tables, pair("", &again).settle())
	}
	for i, p := range tables[:2] {
		roll := p[0].sign(typedRoll)
		check(p[0].post(roll...))
		check(p[0].post(roll...))
		expectSpent(i + 1)
	}
	third := tables[2][0]
	s.expectRefusal(third.post(third.sign(typedRoll)...), competition.CodeAttemptLimit)
	if events := third.catchUp().Events; len(events) > 0 {
		t.Errorf("a roll that was not paid for gave %+v", events)
	}
	s.expectRefusal(ada.find(t.Context(), ""), competition.CodeAttemptLimit)

	best := max(tables[0].result().Scores[0], tables[1].result().Scores[0])
	if row := must(s.board.Player(league, ada.key())); *row.BestScore != best {
		t.Errorf("the best score is %d, want %d", *row.BestScore, best)
	}
}

func TestNobodyIsTimedOutOfAMatchFromABackup(t *testing.T) {
	original := t.TempDir()
	inHome := func(dir string) *site {
		return start(t, nil, filepath.Join(dir, backup.Store), unproved, func(c *Config) { c.Home = dir })
	}
	s := inHome(original)
	must(s.admin.Create(t.Context(), leagueTerms("arena")))
	playing := s.begin("Ada", "Bo")
	seating := pair("", s.signUp("Cy"), s.signUp("Di"))
	check(s.stop())

	file := filepath.Join(t.TempDir(), "home.zip")
	restored := t.TempDir()
	must(backup.WriteFile(file, original, filepath.Join(original, backup.Store)))
	must(backup.Restore(file, restored))
	s = inHome(restored)
	playing.moveTo(s)
	seating.moveTo(s)
	if stage := seating[0].catchUp().Stage; stage != wire.Cancelled {
		t.Errorf("a table with a free seat is %s", stage)
	}
	playing[0].act(typedMove)
	if stage := playing[1].runOutClock().Stage; stage != wire.Cancelled {
		t.Errorf("a table with a late seat is %s", stage)
	}
}
