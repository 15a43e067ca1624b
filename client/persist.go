package client

import (
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"time"

	"github.com/turnfold/turnfold/client/httpapi"
)

// The pause before another try doubles from firstPause to longestPause. The longest is short, since a player's
// clock runs again as soon as the server does.
const (
	firstPause   = 50 * time.Millisecond
	longestPause = 2 * time.Second
)

// awayTime is how long a server fails before [Client.OnAway] is told. An ordinary restart takes less.
const awayTime = 5 * time.Second

// persist repeats a call that is harmless to repeat, for as long as the server is away.
func persist[T any](ctx context.Context, c *Client, call func() (T, error)) (T, error) {
	var firstFailure time.Time
	mustTell := c.OnAway != nil
	for pause := firstPause; ; pause = min(2*pause, longestPause) {
		answer, err := call()
		if ctx.Err() != nil || !isPassing(err) {
			return answer, err
		}
		if firstFailure.IsZero() {
			firstFailure = time.Now()
		}
		if mustTell && time.Since(firstFailure) >= awayTime {
			c.OnAway(err)
			mustTell = false
		}
		// The pause is random, so that clients that were cut off together do not come back together.
		select {
		case <-time.After(pause/2 + rand.N(pause/2)):
		case <-ctx.Done():
			return answer, errors.Join(err, ctx.Err())
		}
	}
}

// isPassing reports whether an error may go away by itself, as when a server restarts.
func isPassing(err error) bool {
	if refusal, ok := httpapi.AsError(err); ok {
		isUnavailable := refusal.Status > http.StatusInternalServerError
		isCrowded := refusal.Code == httpapi.CodeRateLimited || refusal.Code == httpapi.CodeBusy
		return isUnavailable || isCrowded || refusal.Code == httpapi.CodeBadChallenge
	}
	_, isNetwork := errors.AsType[net.Error](err)
	return isNetwork || errors.Is(err, io.ErrUnexpectedEOF)
}
