package cli

import (
	"testing"
	"time"
)

func TestTimesAsPeopleWriteThem(t *testing.T) {
	want := time.Date(2027, 5, 31, 18, 0, 0, 0, time.UTC)
	for _, text := range []string{
		"2027-05-31 18:00", "2027-05-31T18:00", "2027-05-31T18:00Z", "2027-05-31t18:00:00z", "2027-05-31 18:00 UTC",
		"2027-05-31T19:00+01:00", "2027-05-31T19:00:00+01:00", "2027-05-31 13:00:00 -0500", " 2027-05-31 ",
	} {
		if got, ok := parseInstant(text, 18*time.Hour); !ok || !got.Equal(want) {
			t.Errorf("%q gives %v", text, got)
		}
	}
	// A zone's abbreviation can stand for several offsets.
	for _, text := range []string{"", "31/05/2027", "2027-02-30", "2027-05-31 18", "2027-05-31 18:00 CST"} {
		if got, ok := parseInstant(text, 0); ok {
			t.Errorf("%q is taken for %v", text, got)
		}
	}
}
