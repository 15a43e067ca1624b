package competition

import (
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/standings"
)

// A Move says that an admin gave a player's record to a new key. The results keep the keys that were proved.
type Move struct {
	From action.PublicKey `json:"from"`
	To   action.PublicKey `json:"to"`
	Made time.Time        `json:"made"`
}

// Successors returns the present key of each player who has had others.
func (c Competition) Successors() standings.Successors {
	if len(c.Moves) == 0 {
		return nil
	}
	successors := standings.Successors{}
	// A key that was given a record may have passed it on, so the later moves are followed first.
	for _, move := range slices.Backward(c.Moves) {
		successors[move.From] = successors.Of(move.To)
	}
	return successors
}

// AllNames returns the names of present and former players, by every key that they have had.
func (c Competition) AllNames() standings.Roster {
	names := c.Names()
	for _, entrant := range c.Former {
		names[entrant.Key] = entrant.Name
	}
	for old, present := range c.Successors() {
		if name, isNamed := names[present]; isNamed {
			names[old] = name
		}
	}
	return names
}

// CheckEntrant returns a [*Refusal] unless a player's name and key may be on the roster.
func (c Competition) CheckEntrant(e Entrant) error {
	if !isShortText(e.Name, maxNameRunes) || strings.ContainsFunc(e.Name, unicode.IsControl) {
		return refuse(CodeBadPlayer, "a name is 1 to %d characters, on one line", maxNameRunes)
	}
	if _, err := e.Key.Decode(); err != nil {
		return refuse(CodeBadPlayer, "the key is %v", err)
	}
	if c.Referee != nil && *c.Referee == e.Key {
		return refuse(CodeBadPlayer, "the key is the referee's, who cannot play")
	}
	if c.hasMoved(e.Key) {
		return refuse(CodeNotOnRoster, "in %s, the record of %s has moved to another key", c.ID, e.Key)
	}
	return nil
}

func (c Competition) hasMoved(key action.PublicKey) bool {
	return slices.ContainsFunc(c.Moves, func(m Move) bool { return m.From == key })
}

// CheckRoom returns a [*Refusal] unless the roster can take one more player.
func (t Terms) CheckRoom() error {
	if len(t.Roster) >= maxRoster {
		return refuse(CodeRosterFull, "%s has its limit of %d players", t.ID, maxRoster)
	}
	return nil
}

// CheckSignUp returns a [*Refusal] unless a key that is not on the roster may put itself there. Players may sign up
// before the competition opens.
func (c Competition) CheckSignUp(key action.PublicKey, now time.Time) error {
	if c.Signup != SignupOpen {
		return refuse(CodeSignupClosed, "%s takes only the players on its roster; ask its operator to add you", c.ID)
	}
	if c.Status(now) == Closed {
		return c.CheckOpen(now)
	}
	if indexOf(c.Former, key) >= 0 {
		return refuse(CodeNotOnRoster, "%s was removed from %s, and only its operator can undo that", key, c.ID)
	}
	return nil
}

func indexOf(entrants []Entrant, key action.PublicKey) int {
	return slices.IndexFunc(entrants, func(e Entrant) bool { return e.Key == key })
}

func without(entrants []Entrant, key action.PublicKey) []Entrant {
	if indexOf(entrants, key) < 0 {
		return entrants
	}
	return slices.DeleteFunc(slices.Clone(entrants), func(e Entrant) bool { return e.Key == key })
}

// WithPlayer returns the competition with a player on its roster under this name, whether or not they were before.
func (c Competition) WithPlayer(e Entrant) (Competition, error) {
	if err := c.CheckEntrant(e); err != nil {
		return Competition{}, err
	}
	c.Former = without(c.Former, e.Key)
	c.Roster = slices.Clone(c.Roster)
	if i := indexOf(c.Roster, e.Key); i >= 0 {
		c.Roster[i] = e
		return c, nil
	}
	if err := c.CheckRoom(); err != nil {
		return Competition{}, err
	}
	c.Roster = append(c.Roster, e)
	return c, nil
}

// WithoutPlayer returns the competition with a player off its roster. One who has results becomes a former player.
func (c Competition) WithoutPlayer(key action.PublicKey, hasResults bool) Competition {
	if i := indexOf(c.Roster, key); i >= 0 && hasResults {
		c.Former = append(slices.Clone(c.Former), c.Roster[i])
	}
	c.Roster = without(c.Roster, key)
	return c
}

// WithMove returns the competition with a player's name and record under a new key. The caller has checked that
// the old key is on the roster, and that the new one has no results. If that has signed up, it loses its own name.
func (c Competition) WithMove(move Move) (Competition, error) {
	if move.From == move.To {
		return Competition{}, refuse(CodeBadPlayer, "the new key is the same as the old")
	}
	moved := Entrant{Name: c.Names()[move.From], Key: move.To}
	c.Roster = without(c.Roster, move.From)
	c.Moves = append(slices.Clone(c.Moves), move)
	return c.WithPlayer(moved)
}
