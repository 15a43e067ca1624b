package web

import (
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/turnfold/turnfold/competition"
)

const (
	dayLayout  = "2 Jan 2006"
	timeLayout = dayLayout + ", 15:04"
)

func when(t time.Time) string { return t.UTC().Format(timeLayout + " UTC") }

func ordinal(n int) string { return humanize.Ordinal(n) }

// asTyped keeps the zone in which an admin gave a time.
func asTyped(t time.Time) string {
	if _, offset := t.Zone(); offset != 0 {
		return t.Format(timeLayout + " (UTC-07:00)")
	}
	return when(t)
}

// closing gives a last day as that day, and not as the midnight after it.
func closing(t competition.Terms) string {
	if day, isWholeDay := t.LastDay(); isWholeDay {
		return "at the end of " + day.Format(dayLayout) + " (UTC)"
	}
	return "on " + asTyped(t.Closes)
}

func datesOf(t competition.Terms, now time.Time) string {
	hasEnd := !t.Closes.IsZero()
	switch status := t.Status(now); {
	case hasEnd && !now.Before(t.Closes):
		return "Closed " + closing(t)
	case status == competition.Closed:
		return "Closed by its operator"
	case status == competition.Upcoming && hasEnd:
		return "Opens on " + asTyped(t.Opens) + ", and closes " + closing(t)
	case status == competition.Upcoming:
		return "Opens on " + asTyped(t.Opens)
	case hasEnd:
		return "Closes " + closing(t)
	}
	return "No closing date"
}

// duration gives a whole number of seconds in the largest unit that divides it.
func duration(d time.Duration) string {
	const day = 24 * time.Hour
	switch {
	case d%day == 0:
		return english.Plural(int(d/day), "day", "")
	case d%time.Hour == 0:
		return english.Plural(int(d/time.Hour), "hour", "")
	case d%time.Minute == 0:
		return english.Plural(int(d/time.Minute), "minute", "")
	}
	return english.Plural(int(d/time.Second), "second", "")
}
