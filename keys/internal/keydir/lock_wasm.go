package keydir

import (
	"context"
	"errors"
)

// lock always fails, since WebAssembly has no file locks.
func lock(context.Context, string, func()) (unlock func(), err error) {
	return nil, errors.ErrUnsupported
}
