// Package web renders a server's pages.
//
// Fill in one of the page types, and call [Render]. The pages have no script and
// nothing from another origin, and their security policy forbids both. Stepping
// through a match is following a link.
package web

import (
	"bytes"
	"cmp"
	"embed"
	"fmt"
	"html/template"
	"net/http"
	"time"

	"github.com/dustin/go-humanize/english"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/client"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/standings"
)

//go:embed *.html style.css
var files embed.FS

var templates = template.Must(template.New("").Funcs(template.FuncMap{
	"add":    func(a, b int) int { return a + b },
	"plural": english.Plural,
	"short":  short,
	"when":   func(t time.Time) string { return t.UTC().Format("2 Jan 2006, 15:04 UTC") },
	"status": func(c client.Competition) client.Status { return c.Status(time.Now()) },
}).ParseFS(files, "*.html"))

const policy = "default-src 'none'; style-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// A Page is all that one template shows.
type Page interface{ template() string }

// Render writes a page, or nothing if it fails.
func Render(w http.ResponseWriter, status int, page Page) error {
	var html bytes.Buffer
	if err := templates.ExecuteTemplate(&html, page.template(), page); err != nil {
		return err
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", policy)
	w.WriteHeader(status)
	_, _ = html.WriteTo(w) // a browser that has gone leaves nobody to tell
	return nil
}

// Style serves the style sheet.
func Style(w http.ResponseWriter, r *http.Request) error {
	w.Header().Set("Cache-Control", "max-age=3600")
	http.ServeFileFS(w, r, files, "style.css")
	return nil
}

func short(hex fmt.Stringer) string { return hex.String()[:10] }

// A League is the competition that a page belongs to, if any.
type League struct {
	client.Competition
	names standings.Roster
}

// NewLeague returns the league of a competition, given its roster by key.
func NewLeague(c client.Competition, names standings.Roster) League { return League{c, names} }

// Name returns what a page calls a player.
func (l League) Name(key action.PublicKey) string { return cmp.Or(l.names[key], short(key)) }

// A Verdict is how a match ended, in parts, so that a name can be kept apart.
type Verdict struct{ Winner, Words string }

// Verdict says how a finished match ended.
func (l League) Verdict(match aggregator.Summary) Verdict {
	return l.verdict(match.Players, match.Outcome)
}

// Ruled says which result a ruling gave.
func (l League) Ruled(result client.Result) Verdict {
	winner := result.Ruling.Winner
	if winner == nil {
		return Verdict{"", "Drawn by a ruling"}
	}
	return Verdict{l.Name(result.Players[*winner]), "wins by a ruling"}
}

func (l League) verdict(players []action.PublicKey, o game.Outcome) Verdict {
	how := map[game.Ending]string{game.ByResignation: " by resignation", game.ByTimeout: " by the referee’s timeout"}[*o.EndedBy]
	if o.Winner == nil {
		return Verdict{"", "Drawn" + how}
	}
	return Verdict{l.Name(players[*o.Winner]), "wins" + how}
}

// Home lists the competitions.
type Home struct{ Competitions []client.Competition }

// Competition shows a table, the latest results and the terms.
type Competition struct {
	League
	Table            client.Standings
	Offset, PageSize int
	Results          client.ResultPage
}

// Earlier returns the offset of the rows above this page's.
func (c Competition) Earlier() int { return max(0, c.Offset-c.PageSize) }

// Player shows one player's record and latest results.
type Player struct {
	League
	Player   client.Player
	PageSize int
	Results  client.ResultPage
}

// Opponents returns those whom the player has met most, as many as fit the page.
func (p Player) Opponents() []standings.Opponent {
	return p.Player.Opponents[:min(len(p.Player.Opponents), p.PageSize)]
}

// Result shows what a proof says, and the match itself if Replay is not nil.
type Result struct {
	League
	Result client.Result
	Replay *Replay
}

// Job shows a match that is being proved.
type Job struct{ Replay *Replay }

// Problem shows why there is no other page.
type Problem struct{ Refusal *client.Error }

// Title returns the name of the status.
func (p Problem) Title() string { return http.StatusText(p.Refusal.Status) }

func (Home) template() string        { return "home.html" }
func (Competition) template() string { return "competition.html" }
func (Player) template() string      { return "player.html" }
func (Result) template() string      { return "result.html" }
func (Job) template() string         { return "job.html" }
func (Problem) template() string     { return "problem.html" }
