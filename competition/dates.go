package competition

import "time"

// LastDay returns the last day on which results are taken, if the competition closes at the end of a day in UTC.
// That is the date which was typed, while Closes is the midnight after it.
func (t Terms) LastDay() (day time.Time, isWholeDay bool) {
	return t.Closes.AddDate(0, 0, -1), !t.Closes.IsZero() && isUTCMidnight(t.Closes)
}

// OpensText returns the opening time as a person would type it.
func (t Terms) OpensText() string {
	if isUTCMidnight(t.Opens) {
		return t.Opens.Format(time.DateOnly)
	}
	return timeText(t.Opens)
}

// ClosesText returns the closing time as a person would type it. A date alone includes that day.
func (t Terms) ClosesText() string {
	if day, isWholeDay := t.LastDay(); isWholeDay {
		return day.Format(time.DateOnly)
	}
	return timeText(t.Closes)
}

func isUTCMidnight(t time.Time) bool {
	_, offset := t.Zone()
	return offset == 0 && t.Truncate(24*time.Hour).Equal(t)
}

func timeText(t time.Time) string {
	layout := "2006-01-02 15:04"
	if t.Second() != 0 {
		layout = time.DateTime
	}
	if _, offset := t.Zone(); offset != 0 {
		return t.Format(layout + " -07:00")
	}
	return t.Format(layout) + " UTC"
}
