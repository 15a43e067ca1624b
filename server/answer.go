package server

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/client"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/jsonfile"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/server/internal/jobs"
	"github.com/turnfold/turnfold/server/internal/web"
	"github.com/turnfold/turnfold/storage"
)

// causes gives a status and a code to each error that is the request's fault.
var causes = []struct {
	err    error
	status int
	code   string
}{
	{aggregator.ErrInvalid, http.StatusUnprocessableEntity, "invalid_proof"},
	{aggregator.ErrLevel, http.StatusUnprocessableEntity, "wrong_level"},
	{keys.ErrMismatch, http.StatusUnprocessableEntity, "key_mismatch"},
	{keys.ErrMissing, http.StatusUnprocessableEntity, "missing_keys"},
	{jsonfile.ErrMalformed, http.StatusBadRequest, "bad_file"},
}

// refusalOf keeps what is the machine's fault, with its paths, for the log alone.
func refusalOf(err error) *client.Error {
	if refusal, ok := errors.AsType[*client.Error](err); ok {
		return refusal
	}
	if rejection, ok := errors.AsType[*game.Rejection](err); ok {
		return &client.Error{Status: http.StatusUnprocessableEntity, Code: string(rejection.Code), Message: err.Error(), Action: rejection.Action}
	}
	for _, cause := range causes {
		if errors.Is(err, cause.err) {
			return client.Refusal(cause.status, cause.code, "%v", err)
		}
	}
	switch {
	case jobs.IsDiskFull(err):
		return client.Refusal(http.StatusInsufficientStorage, "disk_full", "the server's disk is full; try again later")
	case errors.Is(err, storage.ErrFailed):
		return client.Refusal(http.StatusInsufficientStorage, "store_failed", "the server cannot write to its disk; try again later")
	}
	return client.Refusal(http.StatusInternalServerError, "internal", "the server has a fault, which is in its log")
}

func refuse(w http.ResponseWriter, r *http.Request, refusal *client.Error) {
	if refusal.Status == http.StatusTooManyRequests {
		// Clients that were refused together should not come back together.
		w.Header().Set("Retry-After", strconv.Itoa(1+rand.IntN(burstSeconds)))
	}
	if !isPage(r) || web.Render(w, refusal.Status, web.Problem{Refusal: refusal}) != nil {
		_ = reply(w, refusal.Status, client.ErrorBody{Error: refusal}) // there is no third way to say it
	}
}

func reply[Answer any](w http.ResponseWriter, status int, answer Answer) error {
	text, err := json.Marshal(answer, jsontext.AllowInvalidUTF8(true))
	if err == nil {
		send(w, status, "application/json", string(text)+"\n")
	}
	return err
}

func send(w http.ResponseWriter, status int, contentType, body string) {
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	w.WriteHeader(status)
	_, _ = io.WriteString(w, body) // a client that has gone leaves nobody to tell
}

func replyOK[Answer any](w http.ResponseWriter, answer Answer, err error) error {
	if err != nil {
		return err
	}
	return reply(w, http.StatusOK, answer)
}

// download needs a name that can stand between quotes, as IDs and digests can.
func download(w http.ResponseWriter, name, contentType, body string) {
	w.Header().Set("Content-Disposition", fmt.Sprintf("attachment; filename=%q", name))
	send(w, http.StatusOK, contentType, body)
}
