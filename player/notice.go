package player

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/jsonfile"
	"github.com/turnfold/turnfold/rules"
)

// NoticeFormat names the format of a notice's file.
const NoticeFormat = "turnfold-notice"

var noticeFormat = jsonfile.Format{Name: NoticeFormat, Version: 1, MaxBytes: game.MaxMatchBytes}

// A Notice is a referee's warning to the seat that is awaited. It holds the match as
// the referee was shown it, so the seat can answer even an action that it was never sent.
type Notice struct {
	jsonfile.Header
	Demand
	Match game.Match `json:"match"`
}

// A Demand says who must do what, and by when.
type Demand struct {
	Wait
	Deadline time.Time `json:"deadline"`
}

// ReadNotice decodes a notice's file. It does not check the match.
func ReadNotice(r io.Reader) (*Notice, error) {
	n, err := jsonfile.Read[Notice](r, noticeFormat)
	if err != nil {
		return nil, err
	}
	if len(n.Match.Actions) > game.MaxActions {
		return nil, jsonfile.Malformed("%d actions are over the limit of %d", len(n.Match.Actions), game.MaxActions)
	}
	return n, nil
}

// Marshal returns the notice's file.
func (n *Notice) Marshal() ([]byte, error) { return jsonfile.Marshal(n) }

// DefaultNoticePeriod is long enough to outlast a weekend.
const DefaultNoticePeriod = 72 * time.Hour

// NoticeTerms say where the referee publishes a notice, and for how long.
type NoticeTerms struct {
	// Place is "" if the referee is to send the notice straight to the seat.
	Place  string
	Period time.Duration
}

// The words of a context that give its notice terms.
const (
	periodWord = "notice"
	placeWord  = "notice-at"
)

// NoticeTermsOf reads the words notice=PERIOD and notice-at=PLACE from a setup's
// context. Every player signs the context, so nobody can shorten the period later.
// Beside an error it returns the default terms.
func NoticeTermsOf(setup game.Setup) (NoticeTerms, error) {
	defaults := NoticeTerms{Period: DefaultNoticePeriod}
	terms := defaults
	given := map[string]bool{}
	for word := range strings.FieldsSeq(setup.Context) {
		name, value, hasValue := strings.Cut(word, "=")
		isTerm := name == periodWord || name == placeWord
		if !hasValue || !isTerm {
			continue
		}
		if given[name] || value == "" {
			return defaults, badContext("%s= may come only once, and needs a value", name)
		}
		given[name] = true
		if name == placeWord {
			terms.Place = value
			continue
		}
		period, err := time.ParseDuration(value)
		if err != nil || period <= 0 {
			return defaults, badContext("notice= needs a time such as 30m or 48h, not %.40q", value)
		}
		terms.Period = period
	}
	return terms, nil
}

// NoticeTerms returns the terms that the referee applies in this match.
func (v *View) NoticeTerms() NoticeTerms {
	// Join refuses a context with bad terms. A match that was joined by other means may
	// still have one, and gets the defaults.
	terms, _ := NoticeTermsOf(v.Match.Setup)
	return terms
}

func badContext(format string, args ...any) error {
	return &game.Rejection{Code: rules.BadSetup, Reason: "in the context, " + fmt.Sprintf(format, args...)}
}
