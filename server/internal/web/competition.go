package web

import (
	"cmp"
	"html/template"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/rules"
	"github.com/turnfold/turnfold/standings"
)

// A Competition is the one that a page belongs to, with all that pages say of it.
// A page outside any competition has the zero value, and shows keys in place of names.
type Competition struct {
	competition.Competition
	*Names
	Rules *rules.Game
	// Address is the site's, as the visitor reached it.
	Address string
}

// Path is that of the competition's page, and API that of its JSON.
func (c Competition) Path() string { return "/competitions/" + c.ID }
func (c Competition) API() string  { return "/v1" + c.Path() }

// GameTitle is what people call the game.
func (c Competition) GameTitle() string {
	words := strings.ReplaceAll(c.Game, "_", " ")
	return cmp.Or(c.Rules.Title, strings.ToUpper(words[:1])+words[1:])
}

// Seating says how many play in a match.
func (c Competition) Seating() string {
	if c.IsSolo() {
		return "Solo"
	}
	return english.Plural(c.Rules.Seats, "player", "") + " a match"
}

// IsSolo reports whether each match has one player.
func (c Competition) IsSolo() bool { return c.Rank == standings.ByBestScore }

// Picture draws the board that matches start from. It is empty if there is no one such board, or no picture.
func (c Competition) Picture() template.HTML {
	if len(c.Setups) == 0 {
		return ""
	}
	picture, _ := c.Rules.DrawStart(c.Setups[0]) // The setup was checked when it was pinned.
	return draw(picture, nil)
}

// State says whether the competition takes results now.
func (c Competition) State() competition.Status { return c.Status(time.Now()) }

// IsPlayable reports whether a visitor can come and play in a browser, now or once it opens.
func (c Competition) IsPlayable() bool { return c.ServerReferees && c.State() != competition.Closed }

// Dates says when the competition opens and closes, or did, in the tense that is true now.
func (c Competition) Dates() string { return datesOf(c.Terms, time.Now()) }

// ClockText says how long the server waits for a player.
func (c Competition) ClockText() string { return duration(c.Clock()) }
