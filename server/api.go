package server

import (
	_ "embed"
	"errors"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/turnfold/turnfold/client"
	"github.com/turnfold/turnfold/keys"
)

//go:embed openapi.yaml
var openAPI string

func describeAPI(w http.ResponseWriter, _ *http.Request) error {
	send(w, http.StatusOK, "application/yaml", openAPI)
	return nil
}

// health fails while nothing can be stored, though reads are still answered.
func (s *Server) health(w http.ResponseWriter, _ *http.Request) error {
	return replyOK(w, map[string]string{"status": "ok"}, s.Store.Writable())
}

func (s *Server) verifyingKeys(w http.ResponseWriter, r *http.Request) error {
	var file strings.Builder
	if _, err := s.Keys.Export(r.Context(), &file, keys.VerifyingKeys); errors.Is(err, keys.ErrMissing) {
		return client.Refusal(http.StatusNotFound, "missing_keys", "the server has no keys until its first competition or job")
	} else if err != nil {
		return err
	}
	send(w, http.StatusOK, "application/json", file.String())
	return nil
}

func (s *Server) provingKey(w http.ResponseWriter, r *http.Request) error {
	digest, err := fromPath[keys.Digest](r, "digest")
	if err != nil {
		return err
	}
	file, err := s.Keys.OpenProvingKey(digest)
	if errors.Is(err, keys.ErrMissing) {
		return client.Refusal(http.StatusNotFound, "not_found", "the server has no proving key %s", digest)
	} else if err != nil {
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

func allowLongTime(w http.ResponseWriter) {
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(longTime)) // or the usual time must do
}
