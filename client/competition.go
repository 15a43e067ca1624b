package client

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/standings"
)

// Terms are what an admin decides about a competition.
type Terms struct {
	ID   string `json:"id"`
	Game string `json:"game"`
	// Either there is a Referee or NoReferee holds. With none, a loser can leave a
	// match unfinished.
	Referee   *action.PublicKey `json:"referee,omitzero"`
	NoReferee bool              `json:"no_referee,omitzero"`
	Roster    []Entrant         `json:"roster"`
	// Opens and Closes bound submission, not play. Closed ends it whatever the date.
	Opens  time.Time `json:"opens,omitzero"`
	Closes time.Time `json:"closes,omitzero"`
	Closed bool      `json:"closed,omitzero"`
	// MaxPerPair is the most matches that count between two players, or 0 for any.
	MaxPerPair int `json:"max_per_pair,omitzero"`
	// Setups are the game's options, of which a match must have one. Given none, the
	// server pins the game's fair one. Only a competition that was stored without any
	// takes whatever the game calls standard.
	Setups []jsontext.Value `json:"setups,omitzero"`
	// CustomSetups admits every other legal setup too.
	CustomSetups bool `json:"custom_setups,omitzero"`
}

// An Entrant is a player on a roster.
type Entrant struct {
	Name string           `json:"name"`
	Key  action.PublicKey `json:"key"`
}

// Names returns the roster by key.
func (t Terms) Names() standings.Roster {
	names := standings.Roster{}
	for _, entrant := range t.Roster {
		names[entrant.Key] = entrant.Name
	}
	return names
}

// A Competition is its terms, and what the server pinned for it.
type Competition struct {
	Terms
	// Context is what its matches must have. The server gives each new competition its
	// own, so that a result of one counts in no other.
	Context      string `json:"context"`
	RulesVersion int    `json:"rules_version"`
	// Keys are those that its proofs are made with. A wider fold may join them, but
	// none is ever replaced.
	Keys    []aggregator.KeyName `json:"keys"`
	Created time.Time            `json:"created"`
	// Counted is the number of its results that are neither void nor suspended.
	Counted int `json:"counted"`
	// Former are those who have a result and have left the roster.
	Former []Entrant `json:"former,omitzero"`
}

// AllNames returns the names of present and former players, by key.
func (c Competition) AllNames() standings.Roster {
	names := c.Names()
	for _, entrant := range c.Former {
		names[entrant.Key] = entrant.Name
	}
	return names
}

// CompetitionOf returns the ID of the competition that a context was given to. A
// context is that ID, and then perhaps a slash and more.
func CompetitionOf(context string) string {
	id, _, _ := strings.Cut(context, "/")
	return id
}

// CheckOpen returns an [*Error] unless results may be submitted at this time.
func (t Terms) CheckOpen(now time.Time) error {
	switch {
	case t.Closed:
		return ineligible("closed", "%s is closed", t.ID)
	case !t.Closes.IsZero() && !now.Before(t.Closes):
		return ineligible("closed", "%s closed at %s", t.ID, t.Closes.UTC().Format(time.RFC3339))
	case now.Before(t.Opens):
		return ineligible("not_open", "%s opens at %s", t.ID, t.Opens.UTC().Format(time.RFC3339))
	}
	return nil
}

// A Status says whether a competition takes results.
type Status string

// The statuses.
const (
	Upcoming Status = "upcoming"
	Open     Status = "open"
	Closed   Status = "closed"
)

// Status returns the competition's status at this time.
func (t Terms) Status(now time.Time) Status {
	switch {
	case t.CheckOpen(now) == nil:
		return Open
	case !t.Closed && now.Before(t.Opens):
		return Upcoming
	}
	return Closed
}

// CheckPair returns an [*Error] unless two players with this many counted matches
// may have another.
func (t Terms) CheckPair(met int) error {
	if t.MaxPerPair > 0 && met >= t.MaxPerPair {
		return ineligible("pair_limit", "these two have had as many matches with each other as count, which is %d", t.MaxPerPair)
	}
	return nil
}

// CheckKeys fails with [keys.ErrMissing] or [keys.ErrMismatch] unless own has every
// key that the competition is pinned to.
func (c Competition) CheckKeys(own *keys.Verifier) error {
	for _, pin := range c.Keys {
		key, err := own.Key(pin.Circuit)
		if err != nil {
			return fmt.Errorf("competition %s: %w", c.ID, err)
		}
		if key.Digest() != pin.Key {
			return fmt.Errorf("%w: competition %s is pinned to key %s for %s, and the key here is %s", keys.ErrMismatch, c.ID, pin.Key.Short(), pin.Circuit, key.Digest().Short())
		}
	}
	return nil
}

func ineligible(code, format string, args ...any) error {
	return Refusal(http.StatusUnprocessableEntity, code, format, args...)
}

// A CompetitionList is all of a server's competitions, without their rosters.
type CompetitionList struct {
	Competitions []Competition `json:"competitions"`
}

// Competitions lists the server's competitions, newest first and without rosters.
func (c *Client) Competitions(ctx context.Context) (CompetitionList, error) {
	return fetch(ctx, c, get(c.path("competitions")), decode[CompetitionList])
}

// Competition returns one competition.
func (c *Client) Competition(ctx context.Context, id string) (Competition, error) {
	return fetch(ctx, c, get(c.path("competitions", id)), decode[Competition])
}

// Create makes a competition, once the server has made any keys that it needs. It
// takes the admin token.
func (c *Client) Create(ctx context.Context, terms Terms) (Competition, error) {
	return exchange[Competition](ctx, c, http.MethodPost, c.path("competitions"), terms)
}

// A Patch gives new values for some fields of [Terms], by their names in JSON. A
// null clears its field.
type Patch map[string]jsontext.Value

// Amend changes a competition's terms, for results still to come. It takes the
// admin token.
func (c *Client) Amend(ctx context.Context, id string, patch Patch) (Competition, error) {
	return exchange[Competition](ctx, c, http.MethodPatch, c.path("competitions", id), patch)
}
