package competition

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/rules"
	"github.com/turnfold/turnfold/standings"
)

const (
	maxRoster    = 10_000
	maxNameRunes = 100
	maxSetups    = 64
)

// idPattern is strict because an ID becomes part of URLs, file names and keys in a store.
var idPattern = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$`)

// Terms are what an admin decides about a competition.
type Terms struct {
	ID   string `json:"id"`
	Game string `json:"game"`
	// Rank follows from the number of the game's seats, and is filled in if it is left out.
	Rank standings.Method `json:"rank,omitzero"`
	// Either there is a Referee or NoReferee holds. With none, a loser can leave a
	// match unfinished. A server that is given neither referees by itself.
	Referee   *action.PublicKey `json:"referee,omitzero"`
	NoReferee bool              `json:"no_referee,omitzero"`
	// ClockSeconds is how long a server that referees waits for each action, consent or countersignature.
	ClockSeconds int `json:"clock_seconds,omitzero"`
	// NoSpectators keeps matches in play from all but their players.
	NoSpectators bool      `json:"no_spectators,omitzero"`
	Signup       Signup    `json:"signup,omitzero"`
	Roster       []Entrant `json:"roster,omitzero"`
	// Opens and Closes bound submission, not play. Closed ends it whatever the date.
	Opens  time.Time `json:"opens,omitzero"`
	Closes time.Time `json:"closes,omitzero"`
	Closed bool      `json:"closed,omitzero"`
	// MaxPerPair is the most matches that count between two players, or 0 for any.
	MaxPerPair int `json:"max_per_pair,omitzero"`
	// NoPairLimit declines the [DefaultPairLimit] that comes with open sign-up. It is not kept.
	NoPairLimit bool `json:"no_pair_limit,omitzero"`
	// MaxAttempts is the most matches of a solo game that each player may start, or 0 for any.
	MaxAttempts int `json:"max_attempts,omitzero"`
	// Setups are the game's options, of which a match must have one. Given none, the
	// server pins the game's fair one. Only a competition that was stored without any
	// takes whatever the game calls standard.
	Setups []jsontext.Value `json:"setups,omitzero"`
	// CustomSetups admits every other legal setup too.
	CustomSetups bool `json:"custom_setups,omitzero"`
	// MergedProofs accepts merged proofs as well as flat ones, and so pins the keys of the lift and the join.
	MergedProofs bool `json:"merged_proofs,omitzero"`
}

// An Entrant is a player on a roster.
type Entrant struct {
	Name string           `json:"name"`
	Key  action.PublicKey `json:"key"`
}

// Entrants lists a roster in the order of its names.
func Entrants(roster standings.Roster) []Entrant {
	var entrants []Entrant
	for key, name := range roster {
		entrants = append(entrants, Entrant{Name: name, Key: key})
	}
	slices.SortFunc(entrants, func(a, b Entrant) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), bytes.Compare(a.Key[:], b.Key[:]))
	})
	return entrants
}

// Names returns the roster by key.
func (t Terms) Names() standings.Roster {
	names := standings.Roster{}
	for _, entrant := range t.Roster {
		names[entrant.Key] = entrant.Name
	}
	return names
}

// completed returns the terms with their defaults, or a [*Refusal]. It checks all but the setups. The competition
// is as it was before, or zero for a new one.
func (t Terms) completed(g *rules.Game, before Competition) (Terms, error) {
	t = t.withDefaults(g, before.Signup)
	if err := t.validatePlay(g); err != nil {
		return Terms{}, err
	}
	if err := t.validate(before.AllNames()); err != nil {
		return Terms{}, err
	}
	successors := before.Successors()
	for _, entrant := range t.Roster {
		if present := successors.Of(entrant.Key); present != entrant.Key {
			return Terms{}, badTerms("the record of %q has moved to the key %s", entrant.Name, present)
		}
	}
	t.NoPairLimit = false
	return t, nil
}

// validate checks the terms that do not depend on the game. To decode a key is slow, so it does
// not decode those that are already known to be valid.
func (t Terms) validate(validKeys standings.Roster) error {
	switch {
	case !idPattern.MatchString(t.ID):
		const rule = "an id is up to 64 letters, digits, dots, dashes and underscores, starting with a letter or digit"
		return badTerms("%s; %.70q is not", rule, t.ID)
	case t.Referee == nil && !t.NoReferee:
		return badTerms(`name a "referee", or set "no_referee" and accept that a loser can leave a match unfinished`)
	case t.Referee != nil && t.NoReferee:
		return badTerms(`"referee" and "no_referee" do not go together`)
	case t.MaxPerPair < 0:
		return badTerms("max_per_pair is %d, and must be 1 or more, or 0 for no limit", t.MaxPerPair)
	case !t.Closes.IsZero() && !t.Opens.Before(t.Closes):
		return badTerms("it would close before it opens")
	case len(t.Roster) > maxRoster:
		return badTerms("a roster of %d is over the limit of %d", len(t.Roster), maxRoster)
	}
	if t.Referee != nil {
		if _, err := t.Referee.Decode(); err != nil {
			return badTerms("the referee's key is %v", err)
		}
	}
	return t.validateRoster(validKeys)
}

func (t Terms) validateRoster(validKeys standings.Roster) error {
	seen := map[action.PublicKey]bool{}
	for i, entrant := range t.Roster {
		if !isShortText(entrant.Name, maxNameRunes) {
			return badTerms("entry %d of the roster needs a name of 1 to %d characters", i+1, maxNameRunes)
		}
		if _, isValid := validKeys[entrant.Key]; !isValid {
			if _, err := entrant.Key.Decode(); err != nil {
				return badTerms("the key of %q is %v", entrant.Name, err)
			}
		}
		if seen[entrant.Key] {
			return badTerms("the key of %q is on the roster twice", entrant.Name)
		}
		if t.Referee != nil && *t.Referee == entrant.Key {
			return badTerms("%q is the referee, and cannot play", entrant.Name)
		}
		seen[entrant.Key] = true
	}
	return nil
}

// isShortText reports whether a text is neither blank nor too long.
func isShortText(text string, maxRunes int) bool {
	return strings.TrimSpace(text) != "" && utf8.RuneCountInString(text) <= maxRunes
}

// pinnedSetups returns the terms' setups in the form that players sign, or the game's
// fair setup if the terms have none.
func (t Terms) pinnedSetups(g *rules.Game) ([]jsontext.Value, error) {
	if len(t.Setups) == 0 {
		return t.defaultSetups(g)
	}
	if len(t.Setups) > maxSetups {
		return nil, badTerms("%d setups are over the limit of %d", len(t.Setups), maxSetups)
	}
	var pinned []jsontext.Value
	for i, typed := range t.Setups {
		options, err := g.Normalize(typed)
		if err != nil {
			return nil, badTerms("setup %d is refused: %v", i+1, err)
		}
		if len(options) > game.MaxOptionsBytes {
			return nil, badTerms("setup %d is over the limit of %d bytes", i+1, game.MaxOptionsBytes)
		}
		pinned = append(pinned, options)
	}
	return pinned, nil
}

func (t Terms) defaultSetups(g *rules.Game) ([]jsontext.Value, error) {
	fair, err := g.FairOptions()
	switch {
	case err == nil:
		return []jsontext.Value{fair}, nil
	case t.CustomSetups:
		return nil, nil
	}
	return nil, badTerms("%s has no default setup, so the competition must pin one: %v", g.Name, err)
}
