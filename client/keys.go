package client

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"github.com/turnfold/turnfold/keys"
)

const lockRetryDelay = 100 * time.Millisecond

// VerifyingKeys downloads the server's verifying keys, as the file that
// [keys.Set.Import] and [keys.ReadVerifier] read. To use them is to trust whoever
// made them.
func (c *Client) VerifyingKeys(ctx context.Context) ([]byte, error) {
	return fetch(ctx, c, get(c.path("keys")), io.ReadAll)
}

// A KeyFetch says which of a server's proving keys to add to a key set.
type KeyFetch struct {
	// Set already has the server's [Client.VerifyingKeys], which give each proving
	// key's size and digest.
	Set      *keys.Set
	Circuits []string
	// Dir holds downloads until they are whole, so that the next fetch resumes them.
	Dir string
	// OnStart, if set, is called before each download, with how much of it is there.
	OnStart func(key keys.Entry, have int64)
}

// FetchProvingKeys downloads those of some proving keys that a set lacks, and adds
// each one that matches its digest.
func (c *Client) FetchProvingKeys(ctx context.Context, f KeyFetch) error {
	if err := os.MkdirAll(f.Dir, 0o700); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(f.Dir, "lock"))
	if _, err := lock.TryLockContext(ctx, lockRetryDelay); err != nil {
		return err
	}
	defer func() { _ = lock.Unlock() }() // as the end of the process would
	listing, err := f.Set.List()
	if err != nil {
		return err
	}
	for _, key := range listing.Keys {
		if !key.HasProvingKey && slices.Contains(f.Circuits, key.Circuit) {
			if err := c.fetchProvingKey(ctx, f, key.Entry); err != nil {
				return fmt.Errorf("the proving key of %s: %w", key.Circuit, err)
			}
		}
	}
	return nil
}

// fetchProvingKey starts afresh, once, if what it had from before turns out to be damaged.
func (c *Client) fetchProvingKey(ctx context.Context, f KeyFetch, key keys.Entry) error {
	path := filepath.Join(f.Dir, key.ProvingKeyDigest.String()+".part")
	part, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	resumed, err := c.download(ctx, part, key, f.OnStart)
	if err == nil {
		err = f.Set.ImportProvingKey(ctx, key.Circuit, io.NewSectionReader(part, 0, key.ProvingKeySize))
	}
	closeErr := part.Close()
	damaged := errors.Is(err, keys.ErrMismatch)
	if err != nil && !damaged {
		return err // the next fetch resumes it
	}
	if err := errors.Join(closeErr, os.Remove(path)); err != nil {
		return err
	}
	if damaged && resumed {
		return c.fetchProvingKey(ctx, f, key)
	}
	return err
}

// download fills part with a key, and asks again for as long as each try gets further.
func (c *Client) download(ctx context.Context, part *os.File, key keys.Entry, onStart func(keys.Entry, int64)) (resumed bool, err error) {
	have, err := part.Seek(0, io.SeekEnd)
	if err != nil {
		return false, err
	}
	if onStart != nil {
		onStart(key, have)
	}
	for resumed = have > 0; have < key.ProvingKeySize; {
		reached, err := c.downloadFrom(ctx, part, key, have)
		if reached <= have {
			return resumed, err
		}
		have = reached
	}
	return resumed, nil
}

// downloadFrom returns how far into the key it has written, and why no further.
func (c *Client) downloadFrom(ctx context.Context, part io.WriterAt, key keys.Entry, from int64) (int64, error) {
	response, err := c.send(ctx, request{method: http.MethodGet, url: c.path("keys", key.ProvingKeyDigest.String()), from: from})
	if err != nil {
		return from, err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusPartialContent {
		from = 0 // a proxy may ignore the range
	}
	n, err := io.CopyN(io.NewOffsetWriter(part, from), response.Body, key.ProvingKeySize-from)
	if err != nil {
		err = fmt.Errorf("the download stopped at %d of %d bytes, from where it can resume: %w", from+n, key.ProvingKeySize, err)
	}
	return from + n, err
}
