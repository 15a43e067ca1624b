package cluster

import (
	"errors"

	"go.temporal.io/sdk/temporal"

	"github.com/turnfold/turnfold/keys"
)

// An error crosses Temporal as a message and the name of a type. This file gives those
// names to a worker's errors, and turns them back into errors for the coordinator.

// handedBack is a worker's answer to a fold, lift or join that it is given while it has another.
const handedBack = "handed_back"

// illegalInput is the one fault that no other worker could put right.
const illegalInput = "illegal_input"

// faults are the errors that keep their identity from worker to coordinator.
var faults = []struct {
	name string
	err  error
}{
	{illegalInput, keys.ErrUnsatisfied},
	{"key_mismatch", keys.ErrMismatch},
	{"missing_keys", keys.ErrMissing},
	{"damaged_keys", keys.ErrDamaged},
}

// faultOf names an error, for Temporal's retry policy and for metrics.
func faultOf(err error) string {
	for _, fault := range faults {
		if errors.Is(err, fault.err) {
			return fault.name
		}
	}
	return "failed"
}

// A workerError is an error that was met on a worker.
type workerError struct {
	message string
	fault   error // or nil
}

func (e workerError) Error() string { return e.message }
func (e workerError) Unwrap() error { return e.fault }

// causeOf strips what Temporal wraps around the reason that a workflow failed.
func causeOf(err error) error {
	if timeout, ok := errors.AsType[*temporal.TimeoutError](err); ok {
		return errors.New("its workers died or ran out of time: " + timeout.Message())
	}
	reported, ok := errors.AsType[*temporal.ApplicationError](err)
	if !ok {
		return err
	}
	cause := workerError{message: reported.Message()}
	for _, fault := range faults {
		if fault.name == reported.Type() {
			cause.fault = fault.err
		}
	}
	return cause
}
