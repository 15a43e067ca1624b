package storage

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/cockroachdb/pebble/v2"
)

// logger keeps Pebble off the terminal. What matters comes back as an error.
type logger struct {
	fail    context.CancelCauseFunc
	onFatal func(error)
}

func (logger) Infof(string, ...any)  {}
func (logger) Errorf(string, ...any) {}

// Fatalf fails the store. Pebble expects it not to return.
func (l logger) Fatalf(format string, args ...any) {
	err := fmt.Errorf("%w: %s", ErrFailed, fmt.Sprintf(format, args...))
	l.fail(err)
	if l.onFatal != nil {
		l.onFatal(err)
	}
	panic(err)
}

// flushEnded gives up on a flush that the disk refuses. Pebble would try again for
// ever, and opening a store waits for one.
func (l logger) flushEnded(flush pebble.FlushInfo) {
	if cause, ok := errors.AsType[*fs.PathError](flush.Err); ok {
		l.Fatalf("%v", cause)
	}
}
