package web

import (
	"net/http"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/player/wire"
	"github.com/turnfold/turnfold/rollup"
	"github.com/turnfold/turnfold/standings"
)

const (
	// maxFeatured is how many competitions the home page draws a board for.
	maxFeatured = 12
	// maxLive is how many matches in progress a page lists.
	maxLive = 20
)

// A HomePage says what the site is, and lists the competitions.
type HomePage struct {
	Featured, Others []Competition
}

// NewHomePage features the first of the competitions that are not closed.
func NewHomePage(all []Competition) HomePage {
	var page HomePage
	for _, c := range all {
		if c.State() != competition.Closed && len(page.Featured) < maxFeatured {
			page.Featured = append(page.Featured, c)
		} else {
			page.Others = append(page.Others, c)
		}
	}
	return page
}

// An AboutPage explains keys, ratings and proofs.
type AboutPage struct{}

// A Feed is some of the results of a competition, or of one of its players.
type Feed struct {
	httpapi.ResultPage
	// IsOlder holds unless these are the latest.
	IsOlder bool
}

// A CompetitionPage shows a table, the matches in progress, the latest results and the terms.
type CompetitionPage struct {
	Competition
	Table            competition.Standings
	Offset, PageSize int
	Results          Feed
	Live             []wire.Listing
	// Waiting is how many players are in the queue.
	Waiting int
	// Season is how far the season proof reaches, or nil if there is none.
	Season *rollup.Counts
	// KeepsSeasons holds if the server makes season proofs.
	KeepsSeasons bool
}

// MayStartSeason reports whether to ask for a season proof is likely to start one.
func (p CompetitionPage) MayStartSeason() bool {
	return p.KeepsSeasons && p.Table.Counted > 0 && p.Rank != standings.ByPlacement
}

// Earlier returns the offset of the rows above this page's.
func (p CompetitionPage) Earlier() int { return max(0, p.Offset-p.PageSize) }

// ShownLive returns as many of the matches in progress as fit the page.
func (p CompetitionPage) ShownLive() []wire.Listing { return p.Live[:min(len(p.Live), maxLive)] }

// A Column is one of a table's columns of figures.
type Column struct {
	// Name is as in the CSV.
	Name, Short, Long string
}

var columns = []Column{
	{"played", "P", "Played"},
	{"wins", "W", "Won"},
	{"draws", "D", "Drawn"},
	{"losses", "L", "Lost"},
	{"points", "Pts", "Points"},
	{"rating", "Rating", "Rating"},
	{"best_score", "Best score", "Best score"},
}

// Columns returns the figures that the competition's CSV has, in its order.
func (c Competition) Columns() []Column {
	own := c.Rank.Columns()
	isOthers := func(column Column) bool { return !slices.Contains(own, column.Name) }
	return slices.DeleteFunc(slices.Clone(columns), isOthers)
}

// Occupants returns the names of those for whom a table's seats are kept.
func (n *Names) Occupants(seats []wire.Occupant) []Name {
	var names []Name
	for _, seat := range seats {
		names = append(names, n.Name(seat.Key))
	}
	return names
}

// A PlayerPage shows one player's record and latest results.
type PlayerPage struct {
	Competition
	Player   competition.Player
	PageSize int
	Results  Feed
}

// Opponents returns those whom the player has met most, as many as fit the page.
func (p PlayerPage) Opponents() []standings.Opponent {
	all := p.Player.Opponents
	return all[:min(len(all), p.PageSize)]
}

// A ResultPage shows what a proof says, and the match itself if Replay is not nil.
type ResultPage struct {
	Competition
	Result competition.Result
	Replay *Replay
}

// Claim returns what the page says that the proof shows, as JSON for the script that checks it.
func (p ResultPage) Claim() (string, error) {
	claim := struct {
		Match   game.Digest        `json:"match"`
		Players []action.PublicKey `json:"players"`
		Outcome game.Outcome       `json:"outcome"`
	}{p.Result.Match, p.Result.Players, p.Result.Outcome}
	text, err := json.Marshal(claim)
	return string(text), err
}

// A JobPage shows a match that is being proved.
type JobPage struct {
	// Competition is zero unless the match was played for one on this server.
	Competition
	Replay    *Replay
	HasResult bool
}

// MayChange reports whether there is more to come.
func (p JobPage) MayChange() bool {
	return p.Replay.Job.State != httpapi.Done || (p.ID != "" && !p.HasResult)
}

// A WatchPage shows a live match to a spectator.
type WatchPage struct {
	Competition
	Table wire.Table
	Stage wire.Stage
	// Replay is nil until the match has begun.
	Replay *Replay
}

// A PlayPage is the lobby, and then the match. Its script does all of the work.
type PlayPage struct {
	Competition
	// Table is the match to play, or nil to find one.
	Table *wire.TableID
	// IsInvited holds if the visitor came by an invitation's link.
	IsInvited bool
}

// A ProblemPage shows why a request was refused, and where to go instead.
type ProblemPage struct {
	Refusal *httpapi.Error
	Links   []Link
}

// A Link leads to a page of the site.
type Link struct {
	Path, Words string
}

// Title returns the name of the status.
func (p ProblemPage) Title() string { return http.StatusText(p.Refusal.Status) }

func (HomePage) template() string        { return "home.html" }
func (AboutPage) template() string       { return "about.html" }
func (CompetitionPage) template() string { return "competition.html" }
func (PlayerPage) template() string      { return "player.html" }
func (ResultPage) template() string      { return "result.html" }
func (JobPage) template() string         { return "job.html" }
func (WatchPage) template() string       { return "watch.html" }
func (PlayPage) template() string        { return "play.html" }
func (ProblemPage) template() string     { return "problem.html" }
