package client

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/game"
)

const (
	maxAnswerBytes = 16 << 20
	// maxAttempts is how often a busy server is asked.
	maxAttempts = 8
	// maxWaitSeconds is the longest Retry-After that is waited for.
	maxWaitSeconds = 30
)

type request struct {
	method string
	url    string
	body   []byte
	// from is the first byte of the answer that is wanted.
	from int64
}

func get(url string) request { return request{method: http.MethodGet, url: url} }
func post(url string, body []byte) request {
	return request{method: http.MethodPost, url: url, body: body}
}
func remove(url string) request { return request{method: http.MethodDelete, url: url} }

// route returns the URL of a route, with each part escaped.
func (c *Client) route(parts ...string) string {
	escaped := make([]string, len(parts))
	for i, part := range parts {
		escaped[i] = url.PathEscape(part)
	}
	return c.base + "/v1/" + strings.Join(escaped, "/")
}

// resultRoute returns the URL of a result, or of a route under it.
func (c *Client) resultRoute(id string, match game.Digest, under ...string) string {
	parts := []string{"competitions", id, "matches", match.String()}
	return c.route(append(parts, under...)...)
}

// send returns a successful response, whose body the caller closes.
func (c *Client) send(ctx context.Context, r request) (*http.Response, error) {
	for attempt := 1; ; attempt++ {
		response, err := c.sendOnce(ctx, r)
		if err != nil {
			return nil, err
		}
		if response.StatusCode < http.StatusMultipleChoices {
			return response, nil
		}
		refusal := readRefusal(response)
		seconds := retrySeconds(response)
		if refusal.Status != http.StatusTooManyRequests || attempt == maxAttempts || seconds > maxWaitSeconds {
			return nil, refusal
		}
		select {
		case <-time.After(time.Duration(seconds) * time.Second):
		case <-ctx.Done():
			return nil, errors.Join(refusal, ctx.Err())
		}
	}
}

func (c *Client) sendOnce(ctx context.Context, r request) (*http.Response, error) {
	req, err := http.NewRequestWithContext(ctx, r.method, r.url, bytes.NewReader(r.body))
	if err != nil {
		return nil, err
	}
	if r.body != nil {
		req.Header.Set("Content-Type", "application/json")
	}
	if c.Token != "" {
		req.Header.Set("Authorization", "Bearer "+c.Token)
	}
	if r.from > 0 {
		req.Header.Set("Range", fmt.Sprintf("bytes=%d-", r.from))
	}
	return c.HTTP.Do(req)
}

// retrySeconds returns the wait that a response asks for, which is at least a second.
func retrySeconds(response *http.Response) int {
	seconds, _ := strconv.Atoi(response.Header.Get("Retry-After"))
	return max(seconds, 1)
}

// readRefusal reads and closes the body of a response that is not a success.
func readRefusal(response *http.Response) *Error {
	defer func() { _ = response.Body.Close() }()
	status := response.StatusCode
	body, _ := decode[httpapi.ErrorBody](io.LimitReader(response.Body, maxAnswerBytes))
	if body.Error == nil {
		// A proxy's error has no known shape, so only its status can be reported.
		message := fmt.Sprintf("the server answers %d %s", status, http.StatusText(status))
		return &Error{Status: status, Code: httpapi.CodeHTTP, Message: message}
	}
	body.Error.Status = status
	return body.Error
}

// decode ignores unknown fields, which a later server may add.
func decode[T any](r io.Reader) (T, error) {
	var answer T
	if err := json.UnmarshalRead(r, &answer); err != nil {
		return answer, fmt.Errorf("the answer is not a turnfold server's: %w", err)
	}
	return answer, nil
}

// fetch sends a request, and returns what read makes of the answer.
func fetch[T any](ctx context.Context, c *Client, r request, read func(io.Reader) (T, error)) (T, error) {
	response, err := c.send(ctx, r)
	if err != nil {
		var none T
		return none, err
	}
	defer func() { _ = response.Body.Close() }()
	return read(io.LimitReader(response.Body, maxAnswerBytes))
}

// exchange sends one JSON value and returns another.
func exchange[Answer, Body any](ctx context.Context, c *Client, method, url string, body Body) (Answer, error) {
	text, err := json.Marshal(body)
	if err != nil {
		var none Answer
		return none, err
	}
	return fetch(ctx, c, request{method: method, url: url, body: text}, decode[Answer])
}
