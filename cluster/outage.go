package cluster

import (
	"context"
	"errors"
	"time"

	"go.temporal.io/api/serviceerror"
	"google.golang.org/grpc/codes"
)

const reconnectDelay = 2 * time.Second

// persist repeats a call through an outage or a restart of Temporal. Temporal's own client
// gives up after a minute, which is too soon for a job of hours.
func persist(ctx context.Context, call func() error) error {
	for {
		err := call()
		if !isOutage(err) && !isForgotten(err) {
			return err
		}
		if err := sleep(ctx, reconnectDelay); err != nil {
			return err
		}
	}
}

// isOutage reports whether a call failed because the server was down, slow or too busy.
func isOutage(err error) bool {
	switch serviceerror.ToStatus(err).Code() {
	case codes.Unavailable, codes.DeadlineExceeded, codes.ResourceExhausted, codes.Canceled:
		return true
	}
	return errors.Is(err, context.DeadlineExceeded)
}

// isForgotten reports whether the server has no record of a workflow or attempt that it started.
func isForgotten(err error) bool {
	_, isUnknown := errors.AsType[*serviceerror.NotFound](err)
	return isUnknown
}

// sleep returns early, with the context's error, if that ends.
func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
	return ctx.Err()
}
