package cluster

import (
	"context"
	"errors"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/temporal"
)

// beatsPerPatience leaves room for three heartbeats in a row to be lost.
const beatsPerPatience = 4

// keepAlive tells Temporal that an activity lives, until ctx ends. It abandons the activity
// if the worker is stopping, or if the task is no longer this worker's.
//
// It does not use activity.RecordHeartbeat, which gives a call no longer than the time
// between two beats, and cancels the activity if a single call is late.
func keepAlive(ctx context.Context, abandon func()) {
	info := activity.GetInfo(ctx)
	send := func(ctx context.Context) error {
		return activity.GetClient(ctx).RecordActivityHeartbeat(ctx, info.TaskToken)
	}
	go heartbeat(ctx, info.HeartbeatTimeout, send, abandon)
	select {
	case <-activity.GetWorkerStopChannel(ctx):
		abandon()
	case <-ctx.Done():
	}
}

// heartbeat calls send at a steady pace, however long each call takes. Only Temporal
// decides that a worker was silent for too long, so a call that fails is no reason to stop.
func heartbeat(ctx context.Context, patience time.Duration, send func(context.Context) error, abandon func()) {
	beats := time.Tick(patience / beatsPerPatience)
	for {
		select {
		case <-ctx.Done():
			return
		case <-beats:
		}
		go func() {
			ctx, cancel := context.WithTimeout(ctx, patience)
			defer cancel()
			if isWithdrawn(send(ctx)) {
				abandon()
			}
		}()
	}
}

// isWithdrawn reports whether a heartbeat's reply says that nobody awaits this attempt.
func isWithdrawn(err error) bool {
	return isForgotten(err) || temporal.IsCanceledError(err) ||
		errors.Is(err, activity.ErrActivityPaused) || errors.Is(err, activity.ErrActivityReset)
}
