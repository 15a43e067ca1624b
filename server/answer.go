package server

import (
	"fmt"
	"io"
	"net/http"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

const jsonType = "application/json"

func send(w http.ResponseWriter, status int, contentType, body string) {
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	w.WriteHeader(status)
	_, _ = io.WriteString(w, body) // This fails only if the client has gone.
}

// reply sends an answer as JSON, or nothing if it cannot be encoded.
func reply[Answer any](w http.ResponseWriter, status int, answer Answer) error {
	// A refusal may quote a part of the request that is not UTF-8.
	text, err := json.Marshal(answer, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	send(w, status, jsonType, string(text)+"\n")
	return nil
}

// replyOK takes the results of a call, and sends its answer unless it failed.
func replyOK[Answer any](w http.ResponseWriter, answer Answer, err error) error {
	if err != nil {
		return err
	}
	return reply(w, http.StatusOK, answer)
}

// download sends a file. Its name must be able to stand between quotes, as IDs and digests can.
func download(w http.ResponseWriter, name, contentType, body string) {
	w.Header().Set("Content-Disposition", fmt.Sprintf("attachment; filename=%q", name))
	send(w, http.StatusOK, contentType, body)
}

// allowLongTime extends the time to answer one request. If it cannot, the usual limit stays.
func allowLongTime(w http.ResponseWriter) {
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(longTime))
}
