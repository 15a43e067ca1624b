package cli

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/jsonfile"
	"github.com/turnfold/turnfold/rollup"
	"github.com/turnfold/turnfold/rollup/seasonstore"
	"github.com/turnfold/turnfold/storage"
)

func newSeason(c call) error {
	name, err := c.seasonName()
	if err != nil {
		return err
	}
	if !c.IsSet("terms") {
		return usage("new needs --terms FILE")
	}
	terms, err := readFile(c.String("terms"), func(r io.Reader) (competition.Competition, error) {
		return c.readSeasonTerms(r, name)
	})
	if err != nil {
		return err
	}
	return c.withStore(func(store *storage.Store) error {
		season, err := rollup.Create(seasonstore.Named(store, name), c.games, terms.SeasonTerms(), terms.SeasonRoster())
		if err != nil {
			return about(name, err)
		}
		c.noticeUnprovedTerms(terms.Terms)
		status := namedSeason{Season: season, name: name}.status()
		return report(c, status, status.describe)
	})
}

func (c call) noticeUnprovedTerms(t competition.Terms) {
	if t.CustomSetups {
		c.notice("A season proof cannot judge a custom setup, so only matches with a pinned one will count.")
	}
	if !t.Opens.IsZero() || !t.Closes.IsZero() {
		c.notice("A proof cannot see clocks, so the season does not hold matches to the dates.")
	}
}

// A termsFile has the terms of a competition, and perhaps all else that "competition show --json" gives.
type termsFile struct {
	competition.Terms
	Context      string                `json:"context,omitzero"`
	RulesVersion int                   `json:"rules_version,omitzero"`
	Former       []competition.Entrant `json:"former,omitzero"`

	// These mean nothing to a season.
	Keys           jsontext.Value `json:"keys,omitzero"`
	Created        jsontext.Value `json:"created,omitzero"`
	Counted        jsontext.Value `json:"counted,omitzero"`
	Moves          jsontext.Value `json:"moves,omitzero"`
	ServerReferees jsontext.Value `json:"server_referees,omitzero"`
}

// maxTermsBytes allows for the largest roster and the most setups.
const maxTermsBytes = 32 << 20

// readSeasonTerms gives terms with no context a new one, as a server would.
func (c call) readSeasonTerms(r io.Reader, name string) (competition.Competition, error) {
	file, err := readTermsFile(r, name)
	if err != nil {
		return competition.Competition{}, err
	}
	games := c.games
	if file.RulesVersion != 0 {
		g, err := games.Find(strings.ToLower(file.Game), file.RulesVersion)
		if err != nil {
			return competition.Competition{}, fmt.Errorf("%w: %s", rollup.ErrTerms, err.Error())
		}
		games = game.Games{g}
	}
	made, err := competition.New(games, file.Terms)
	if refusal, isRefusal := errors.AsType[*competition.Refusal](err); isRefusal {
		return made, &failure{Code: refusal.Code, Message: refusal.Message, status: statusUsage}
	}
	made.Context = cmp.Or(file.Context, made.ID+"/"+strings.ToLower(rand.Text()))
	made.Former = file.Former
	return made, err
}

// readTermsFile gives terms with no ID the season's name.
func readTermsFile(r io.Reader, name string) (termsFile, error) {
	var file termsFile
	text, err := jsonfile.Text(r, maxTermsBytes)
	if err != nil {
		return file, err
	}
	err = jsonfile.Unmarshal(withID(text, name), &file, jsonfile.AnyCase)
	return file, err
}

// withID returns a text as it is, unless it is an object with no ID.
func withID(text []byte, id string) []byte {
	var fields map[string]jsontext.Value
	if json.Unmarshal(text, &fields) != nil || fields == nil {
		return text
	}
	for name := range fields {
		if strings.EqualFold(name, "id") {
			return text
		}
	}
	fields["id"] = jsontext.Value(strconv.Quote(id))
	completed, err := json.Marshal(fields)
	if err != nil {
		return text
	}
	return completed
}
