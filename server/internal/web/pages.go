package web

import (
	"net/http"

	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/standings"
)

// A HomePage lists the competitions.
type HomePage struct {
	Competitions []competition.Competition
}

// A CompetitionPage shows a table, the latest results and the terms.
type CompetitionPage struct {
	NamedCompetition
	Table            competition.Standings
	Offset, PageSize int
	Results          httpapi.ResultPage
}

// Earlier returns the offset of the rows above this page's.
func (p CompetitionPage) Earlier() int { return max(0, p.Offset-p.PageSize) }

// A PlayerPage shows one player's record and latest results.
type PlayerPage struct {
	NamedCompetition
	Player   competition.Player
	PageSize int
	Results  httpapi.ResultPage
}

// Opponents returns those whom the player has met most, as many as fit the page.
func (p PlayerPage) Opponents() []standings.Opponent {
	all := p.Player.Opponents
	return all[:min(len(all), p.PageSize)]
}

// A ResultPage shows what a proof says, and the match itself if Replay is not nil.
type ResultPage struct {
	NamedCompetition
	Result competition.Result
	Replay *Replay
}

// A JobPage shows a match that is being proved.
type JobPage struct {
	Replay *Replay
}

// A ProblemPage shows why a request was refused.
type ProblemPage struct {
	Refusal *httpapi.Error
}

// Title returns the name of the status.
func (p ProblemPage) Title() string { return http.StatusText(p.Refusal.Status) }

func (HomePage) template() string        { return "home.html" }
func (CompetitionPage) template() string { return "competition.html" }
func (PlayerPage) template() string      { return "player.html" }
func (ResultPage) template() string      { return "result.html" }
func (JobPage) template() string         { return "job.html" }
func (ProblemPage) template() string     { return "problem.html" }
