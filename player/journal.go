package player

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
)

// A Journal keeps what players and referees must not forget, as named entries.
//
// This package chooses the names and the contents. A name is made of parts with slashes
// between them, as [fs.ValidPath] allows, and its first part is a party's public key.
// Several parties may share a journal. Entries hold seeds and hidden state, so they must
// be kept as private as a signing key.
//
// A player is only as safe as the journal's three promises:
//
//   - Durability. Once Write has returned nil, the entry survives a crash or a closed
//     tab. A [Player] releases a signature only after that, so it never forgets one that
//     an opponent holds. A journal that does go back, as to a backup, must be given to
//     [MarkRestored] before it is used again.
//   - Exclusion. A lock has one holder among all that can reach the entries: every
//     goroutine, process and tab. A [Player] holds it from reading a record until it has
//     written the next, so two of them cannot sign two histories.
//   - Honest errors. Only an entry that is known to be absent is reported as absent. A
//     player who is told that there is no record will join the match again.
//
// All methods are called concurrently, and not always under a lock. Each may give up
// with the context's error. A [Player] retries nothing: it returns the journal's error
// and no signature, and the same call can then be made again.
type Journal interface {
	// Lock waits until nobody else holds the lock of a name, and takes it. The entry need
	// not exist. The new holder reads all that earlier holders wrote. A lock lasts until
	// unlock is called or its holder dies, and must not expire while the holder can write.
	//
	// Names may share a lock, since a [Player] holds only one at a time. It may hold that
	// one for as long as a proof takes, or as a person takes to read the terms.
	Lock(ctx context.Context, name string) (unlock func() error, err error)

	// Open returns the contents of an entry, which may be empty. If there is no such
	// entry, and only then, the error matches [fs.ErrNotExist].
	Open(ctx context.Context, name string) (io.ReadCloser, error)

	// Write creates or replaces an entry, and returns nil only once that is durable. After
	// an error or a crash the entry may be the old one or the new one, but never a part of
	// either. If it is the new one, that should be durable too, because a repeated call
	// releases the signature that it finds there. Write must not keep data.
	Write(ctx context.Context, name string, data []byte) error

	// Delete removes an entry. It is no error if there is none.
	Delete(ctx context.Context, name string) error

	// List returns, in order, the whole name of each entry that starts with folder and a
	// slash. If folder is "." it returns every name. It is no error if there are none.
	List(ctx context.Context, folder string) ([]string, error)

	// Describe says where an entry is, for an error message. The name itself will do.
	Describe(name string) string
}

// readEntry decodes an entry, or returns nil if there is none.
func readEntry[T any](
	ctx context.Context, journal Journal, name string, decode func(io.Reader) (*T, error),
) (*T, error) {
	entry, err := journal.Open(ctx, name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer func() { _ = entry.Close() }()

	value, err := decode(entry)
	if err != nil {
		// The cause is not wrapped, or it would seem to be a fault in the caller's match.
		return nil, fmt.Errorf("the record %s is damaged: %s", journal.Describe(name), err.Error())
	}
	return value, nil
}

func hasEntry(ctx context.Context, journal Journal, name string) (bool, error) {
	entry, err := journal.Open(ctx, name)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	return true, entry.Close()
}
