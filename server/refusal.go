package server

import (
	"errors"
	"math/rand/v2"
	"net/http"
	"strconv"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/jsonfile"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/storage"
)

// requestFaults gives a code to each of the engine's errors that a request can cause.
var requestFaults = []struct {
	err  error
	code string
}{
	{aggregator.ErrInvalid, httpapi.CodeInvalidProof},
	{aggregator.ErrLevel, httpapi.CodeWrongLevel},
	{keys.ErrMismatch, httpapi.CodeKeyMismatch},
	{keys.ErrMissing, httpapi.CodeMissingKeys},
	{jsonfile.ErrMalformed, httpapi.CodeBadFile},
}

// refusalOf returns what a client is told of an error. The details of the machine's own
// faults, which include its paths, go only to the log.
func refusalOf(err error) *httpapi.Error {
	if refusal, ok := httpapi.AsError(err); ok {
		return refusal
	}
	if rejection, ok := errors.AsType[*game.Rejection](err); ok {
		return &httpapi.Error{
			Status:  httpapi.StatusIllegal,
			Code:    string(rejection.Code),
			Message: err.Error(),
			Action:  rejection.Action,
		}
	}
	for _, fault := range requestFaults {
		if errors.Is(err, fault.err) {
			return httpapi.Errorf(fault.code, "%v", err)
		}
	}
	switch {
	case storage.IsFull(err):
		return httpapi.Errorf(httpapi.CodeDiskFull, "the server's disk is full; try again later")
	case errors.Is(err, storage.ErrFailed):
		return httpapi.Errorf(httpapi.CodeStoreFailed, "the server cannot write to its disk; try again later")
	}
	return httpapi.Errorf(httpapi.CodeInternal, "the server has a fault, which is in its log")
}

// refuse answers with a page if a browser asked, and otherwise with JSON.
func (s *Server) refuse(w http.ResponseWriter, r *http.Request, refusal *httpapi.Error) {
	if refusal.Status == http.StatusTooManyRequests && w.Header().Get("Retry-After") == "" {
		// The wait is random, so that clients that were refused together do not come back together.
		w.Header().Set("Retry-After", strconv.Itoa(1+rand.IntN(burstSeconds)))
	}
	if isPage(r) {
		if err := s.refusePage(w, r, refusal); err == nil {
			return
		}
	}
	_ = reply(w, refusal.Status, httpapi.ErrorBody{Error: refusal}) // Strings and numbers always encode.
}
