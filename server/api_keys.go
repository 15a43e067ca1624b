package server

import (
	"errors"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/keys"
)

func (s *Server) verifyingKeys(w http.ResponseWriter, r *http.Request) error {
	var file strings.Builder
	_, err := s.Keys.Export(r.Context(), &file, keys.VerifyingKeys)
	if errors.Is(err, keys.ErrMissing) {
		refusal := httpapi.Errorf(httpapi.CodeMissingKeys, "the server has no keys until its first competition or job")
		refusal.Status = http.StatusNotFound // Here the keys are the very thing that was asked for.
		return refusal
	}
	if err != nil {
		return err
	}
	send(w, http.StatusOK, jsonType, file.String())
	return nil
}

func (s *Server) provingKey(w http.ResponseWriter, r *http.Request) error {
	var digest keys.Digest
	if err := readPath(r, "digest", &digest); err != nil {
		return err
	}
	file, err := s.Keys.OpenProvingKey(digest)
	if errors.Is(err, keys.ErrMissing) {
		return httpapi.Errorf(httpapi.CodeNotFound, "the server has no proving key %s", digest)
	}
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	allowLongTime(w)
	w.Header().Set("Content-Type", "application/octet-stream")
	w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	w.Header().Set("ETag", strconv.Quote(digest.String()))
	http.ServeContent(w, r, "", time.Time{}, file)
	return nil
}
