package server

import (
	"net/http"

	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/game"
)

// disputeParam is 0, for the result's own proof, unless the request names a dispute.
var disputeParam = intParam{name: "dispute", least: 1, most: game.MaxActions}

// A refusedUpload is the answer to a valid proof in which no match counts.
type refusedUpload struct {
	httpapi.ErrorBody
	httpapi.Receipt
}

// submit succeeds if any match of the upload counts. Otherwise it fails as the first did.
func (s *Server) submit(w http.ResponseWriter, r *http.Request, body []byte) error {
	receipt, err := s.judgeUpload(r, body)
	s.metrics.judged(receipt, err)
	switch {
	case err != nil:
		return err
	case receipt.Counted > 0:
		return reply(w, http.StatusCreated, receipt)
	case receipt.Refused() < len(receipt.Matches):
		return reply(w, http.StatusOK, receipt)
	}
	first := receipt.Matches[0]
	return reply(w, first.Status, refusedUpload{ErrorBody: httpapi.ErrorBody{Error: first.Error}, Receipt: receipt})
}

func (s *Server) judgeUpload(r *http.Request, body []byte) (httpapi.Receipt, error) {
	id := r.PathValue("id")
	if _, err := s.board.Competition(id); err != nil {
		return httpapi.Receipt{}, err
	}
	proof, err := readBounded(body, maxListed, readUpload)
	if err != nil {
		return httpapi.Receipt{}, err
	}
	s.limits.charge(r, requestsIn(proof)-1) // The first is already counted.
	return s.board.Submit(id, proof)
}

func (s *Server) results(w http.ResponseWriter, r *http.Request) error {
	limit, err := limitParam.read(r)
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
	dispute, err := disputeParam.read(r)
	if err != nil {
		return err
	}
	file, err := s.board.Proof(r.PathValue("id"), match, dispute)
	if err != nil {
		return err
	}
	download(w, match.String()+".json", jsonType, file)
	return nil
}
