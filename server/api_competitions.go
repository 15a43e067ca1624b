package server

import (
	"bytes"
	"math"
	"net/http"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/competition"
)

// defaultPage is how many rows an answer has unless the request gives a limit.
const defaultPage = 100

var (
	limitParam    = intParam{name: "limit", usual: defaultPage, least: 1, most: httpapi.MaxPage}
	csvLimitParam = intParam{name: "limit", usual: math.MaxInt32, least: 1, most: math.MaxInt32}
	offsetParam   = intParam{name: "offset", most: math.MaxInt32}
)

func (s *Server) competitions(w http.ResponseWriter, _ *http.Request) error {
	all := s.board.Competitions()
	for i := range all {
		all[i].Roster = []competition.Entrant{}
		all[i].Former = nil
		all[i].Moves = nil
	}
	return reply(w, http.StatusOK, httpapi.CompetitionList{Competitions: all})
}

func (s *Server) competition(w http.ResponseWriter, r *http.Request) error {
	c, err := s.board.Competition(r.PathValue("id"))
	return replyOK(w, c, err)
}

func (s *Server) create(w http.ResponseWriter, r *http.Request, body []byte) error {
	terms, err := readJSON[competition.Terms](bytes.NewReader(body))
	if err != nil {
		return err
	}
	terms.NoPairLimit = terms.NoPairLimit || declinesPairLimit(body)
	allowLongTime(w) // Keys may have to be made.
	c, err := s.board.Create(r.Context(), terms)
	if err != nil {
		return err
	}
	w.Header().Set("Location", "/v1/competitions/"+c.ID)
	return reply(w, http.StatusCreated, c)
}

// declinesPairLimit reports whether valid terms spell out a max_per_pair of 0, which is no limit and not the default.
func declinesPairLimit(body []byte) bool {
	fields, err := readJSON[competition.Patch](bytes.NewReader(body))
	return err == nil && string(fields["max_per_pair"]) == "0"
}

func (s *Server) amend(w http.ResponseWriter, r *http.Request, body []byte) error {
	var patch competition.Patch
	if err := json.Unmarshal(body, &patch); err != nil || patch == nil {
		return httpapi.Errorf(httpapi.CodeBadFile, "the body must be a JSON object")
	}
	allowLongTime(w) // The keys of the lift and the join may have to be made.
	c, err := s.board.Amend(r.Context(), r.PathValue("id"), patch)
	return replyOK(w, c, err)
}

func (s *Server) standings(w http.ResponseWriter, r *http.Request) error {
	switch format := r.URL.Query().Get("format"); format {
	case "", "json":
		table, err := s.standingsPart(r, limitParam)
		return replyOK(w, table, err)
	case "csv":
		return s.standingsCSV(w, r)
	default:
		return httpapi.Errorf(httpapi.CodeUsage, "format is json or csv, not %.40q", format)
	}
}

func (s *Server) standingsCSV(w http.ResponseWriter, r *http.Request) error {
	table, err := s.standingsPart(r, csvLimitParam)
	if err != nil {
		return err
	}
	var text strings.Builder
	if err := table.Rank.WriteCSV(&text, table.Standings); err != nil {
		return err
	}
	download(w, r.PathValue("id")+"-standings.csv", "text/csv; charset=utf-8", text.String())
	return nil
}

// standingsPart returns the rows that the request's offset and limit select.
func (s *Server) standingsPart(r *http.Request, limits intParam) (competition.Standings, error) {
	offset, err := offsetParam.read(r)
	if err != nil {
		return competition.Standings{}, err
	}
	limit, err := limits.read(r)
	if err != nil {
		return competition.Standings{}, err
	}
	return s.board.Standings(r.PathValue("id"), offset, limit)
}

func (s *Server) player(w http.ResponseWriter, r *http.Request) error {
	var key action.PublicKey
	if err := readPath(r, "key", &key); err != nil {
		return err
	}
	player, err := s.board.Player(r.PathValue("id"), key)
	return replyOK(w, player, err)
}
