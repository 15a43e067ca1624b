package server

import (
	"bytes"
	"cmp"
	"math"
	"net/http"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/client"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/standings"
)

const defaultPage = 100

func (s *Server) competitions(w http.ResponseWriter, _ *http.Request) error {
	all := s.board.Competitions()
	for i := range all {
		all[i].Roster, all[i].Former = nil, nil
	}
	return reply(w, http.StatusOK, client.CompetitionList{Competitions: all})
}

func (s *Server) competition(w http.ResponseWriter, r *http.Request) error {
	c, err := s.board.Competition(r.PathValue("id"))
	return replyOK(w, c, err)
}

func (s *Server) create(w http.ResponseWriter, r *http.Request, body []byte) error {
	terms, err := read[client.Terms](bytes.NewReader(body))
	if err != nil {
		return err
	}
	allowLongTime(w)
	c, err := s.board.Create(r.Context(), terms)
	if err != nil {
		return err
	}
	w.Header().Set("Location", "/v1/competitions/"+c.ID)
	return reply(w, http.StatusCreated, c)
}

func (s *Server) amend(w http.ResponseWriter, r *http.Request, body []byte) error {
	var patch client.Patch
	if json.Unmarshal(body, &patch) != nil || patch == nil {
		return client.Refusal(http.StatusBadRequest, "bad_file", "the body must be a JSON object")
	}
	c, err := s.board.Amend(r.PathValue("id"), patch)
	return replyOK(w, c, err)
}

// submit succeeds if any match of the upload counts. Otherwise it fails as the first did.
func (s *Server) submit(w http.ResponseWriter, r *http.Request, body []byte) error {
	receipt, err := s.judge(r, body)
	s.metrics.judged(receipt, err)
	if err != nil {
		return err
	}
	switch {
	case receipt.Counted > 0:
		return reply(w, http.StatusCreated, receipt)
	case slices.ContainsFunc(receipt.Matches, func(v client.Verdict) bool { return v.Error == nil }):
		return reply(w, http.StatusOK, receipt)
	}
	return reply(w, receipt.Matches[0].Status, struct {
		client.ErrorBody
		client.Receipt
	}{client.ErrorBody{Error: receipt.Matches[0].Error}, receipt})
}

func (s *Server) judge(r *http.Request, body []byte) (client.Receipt, error) {
	id := r.PathValue("id")
	if _, err := s.board.Competition(id); err != nil {
		return client.Receipt{}, err
	}
	proof, err := readBounded(body, maxListed, aggregator.ReadProof)
	if err != nil {
		return client.Receipt{}, err
	}
	if folds := max(len(proof.Proofs), len(proof.Statements)); folds > maxFolds {
		return client.Receipt{}, client.Refusal(http.StatusRequestEntityTooLarge, "too_large", "%d folds are over the limit of %d in an upload", folds, maxFolds)
	}
	s.limits.charge(r, max(1, len(proof.Proofs), len(proof.Claim.Matches))-1)
	return s.board.Submit(id, proof)
}

func (s *Server) standings(w http.ResponseWriter, r *http.Request) error {
	format := r.URL.Query().Get("format")
	usual := defaultPage
	most := client.MaxPage
	if format == "csv" {
		usual = math.MaxInt32
		most = math.MaxInt32
	} else if format != "" && format != "json" {
		return badQuery("format is json or csv, not %.40q", format)
	}
	offset, badOffset := fromQuery(r, "offset", 0, 0, math.MaxInt32)
	limit, badLimit := fromQuery(r, "limit", usual, 1, most)
	if err := cmp.Or(badOffset, badLimit); err != nil {
		return err
	}
	table, err := s.board.Standings(r.PathValue("id"), offset, limit)
	if err != nil || format != "csv" {
		return replyOK(w, table, err)
	}
	var text strings.Builder
	if err := standings.WriteRatedCSV(&text, table.Standings); err != nil {
		return err
	}
	download(w, r.PathValue("id")+"-standings.csv", "text/csv; charset=utf-8", text.String())
	return nil
}

func (s *Server) player(w http.ResponseWriter, r *http.Request) error {
	key, err := fromPath[action.PublicKey](r, "key")
	if err != nil {
		return err
	}
	player, err := s.board.Player(r.PathValue("id"), key)
	return replyOK(w, player, err)
}

func (s *Server) results(w http.ResponseWriter, r *http.Request) error {
	limit, err := fromQuery(r, "limit", defaultPage, 1, client.MaxPage)
	if err != nil {
		return err
	}
	page, err := s.board.Results(r.PathValue("id"), nil, r.URL.Query().Get("after"), limit)
	s.limits.charge(r, len(page.Matches)/defaultPage)
	return replyOK(w, page, err)
}

func (s *Server) result(w http.ResponseWriter, r *http.Request, match game.Digest) error {
	result, err := s.board.Result(r.PathValue("id"), match)
	return replyOK(w, result, err)
}

func (s *Server) void(w http.ResponseWriter, r *http.Request, match game.Digest) error {
	result, err := s.board.Void(r.PathValue("id"), match)
	return replyOK(w, result, err)
}

func (s *Server) unvoid(w http.ResponseWriter, r *http.Request, match game.Digest) error {
	result, err := s.board.Unvoid(r.PathValue("id"), match)
	return replyOK(w, result, err)
}

func (s *Server) resultProof(w http.ResponseWriter, r *http.Request, match game.Digest) error {
	dispute, err := fromQuery(r, "dispute", 0, 1, game.MaxActions)
	if err != nil {
		return err
	}
	file, err := s.board.Proof(r.PathValue("id"), match, dispute)
	if err == nil {
		download(w, match.String()+".json", "application/json", file)
	}
	return err
}
