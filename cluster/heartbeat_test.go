package cluster

import (
	"context"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"go.temporal.io/api/serviceerror"
)

// The clock here is synctest's, which moves only when every goroutine waits.
func TestAProofIsAbandonedOnlyIfTemporalWithdrawsIt(t *testing.T) {
	const patience = 20 * time.Second
	for name, c := range map[string]struct {
		delay       time.Duration
		reply       error
		delivered   int32
		isAbandoned bool
	}{
		"a slow server":          {delay: 12 * time.Second, delivered: 9},
		"a server that hangs":    {delay: time.Hour},
		"a server that is down":  {reply: serviceerror.NewUnavailable("down"), delivered: 12},
		"a task that has passed": {reply: serviceerror.NewNotFound("timed out"), delivered: 1, isAbandoned: true},
	} {
		synctest.Test(t, func(t *testing.T) {
			ctx, abandon := context.WithCancel(t.Context())
			defer abandon()
			var delivered atomic.Int32
			send := func(ctx context.Context) error {
				if err := sleep(ctx, c.delay); err != nil {
					return err
				}
				delivered.Add(1)
				return c.reply
			}
			go heartbeat(ctx, patience, send, abandon)
			time.Sleep(3*patience + time.Second)
			isAbandoned := ctx.Err() != nil
			if isAbandoned != c.isAbandoned || delivered.Load() != c.delivered {
				t.Errorf("%s: abandoned: %t, after %d heartbeats", name, isAbandoned, delivered.Load())
			}
		})
	}
}
