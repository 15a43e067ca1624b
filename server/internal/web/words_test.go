package web

import (
	"runtime/debug"
	"testing"
	"time"

	"github.com/turnfold/turnfold/competition"
)

func TestDatesAreAsTypedAndInTheRightTense(t *testing.T) {
	day := func(n int) time.Time { return time.Date(2027, time.May, n, 0, 0, 0, 0, time.UTC) }
	evening := time.Date(2027, time.May, 31, 18, 0, 0, 0, time.FixedZone("", 60*60))
	now := day(10)
	for want, terms := range map[string]competition.Terms{
		"No closing date":                          {},
		"Closes at the end of 31 May 2027 (UTC)":   {Closes: day(32)},
		"Closed at the end of 9 May 2027 (UTC)":    {Closes: day(10)},
		"Closed by its operator":                   {Closes: day(32), Closed: true},
		"Closes on 31 May 2027, 18:00 (UTC+01:00)": {Closes: evening},
		"Opens on 11 May 2027, 00:00 UTC":          {Opens: day(11)},
	} {
		if got := datesOf(terms, now); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAStudiosPagesNameItsOwnProgram(t *testing.T) {
	const ships = "studio.example/ships/cmd/ships"
	for want, info := range map[Program]*debug.BuildInfo{
		{"ships", ships + "@latest"}:              {Path: ships, Main: debug.Module{Sum: "h1:sum"}},
		{"ships", ""}:                             {Path: ships},
		{"turnfold", turnfoldPackage + "@latest"}: {Path: "command-line-arguments"},
	} {
		if got := programOf(info); got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}
