package client

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/keys"
)

const lockRetryDelay = 100 * time.Millisecond

// VerifyingKeys downloads the server's verifying keys, as the file that
// [keys.Set.Import] and [keys.ReadVerifier] read. To use them is to trust whoever
// made them.
func (c *Client) VerifyingKeys(ctx context.Context) ([]byte, error) {
	return fetch(ctx, c, get(c.route("keys")), io.ReadAll)
}

// ImportVerifyingKeys adds the server's verifying keys to a set. The digest is as for [keys.Set.Import].
func (c *Client) ImportVerifyingKeys(ctx context.Context, set *keys.Set, expect *keys.Digest) (*keys.Imported, error) {
	file, err := c.VerifyingKeys(ctx)
	if err != nil {
		return nil, err
	}
	return set.Import(ctx, bytes.NewReader(file), expect)
}

// ServerOfKeys returns the URL of a server, given that or the URL of its keys. It reports false for
// any other URL with a path, which can only be that of a file for [ImportKeyFile].
func ServerOfKeys(address string) (server string, ok bool) {
	server, isKeysRoute := strings.CutSuffix(strings.TrimRight(address, "/"), "/v1/keys")
	u, err := url.Parse(server)
	isFile := err == nil && u.Path != "" && !isKeysRoute
	return server, !isFile
}

// ImportKeyFile adds to a set the exported keys at a URL, which any web server may hold.
// The digest is as for [keys.Set.Import].
func ImportKeyFile(ctx context.Context, address string, set *keys.Set, expect *keys.Digest) (*keys.Imported, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(req)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		message := "the answer is " + response.Status + "; for a server under a path, end its URL with /v1/keys"
		return nil, &Error{Status: response.StatusCode, Code: httpapi.CodeHTTP, Message: message}
	}
	return set.Import(ctx, response.Body, expect)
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
	defer func() { _ = lock.Unlock() }() // If this fails, the end of the process releases it.
	listing, err := f.Set.List()
	if err != nil {
		return err
	}
	for _, key := range listing.Keys {
		if key.HasProvingKey || !slices.Contains(f.Circuits, key.Circuit) {
			continue
		}
		if err := c.fetchProvingKey(ctx, f, key.Entry); err != nil {
			return fmt.Errorf("the proving key of %s: %w", key.Circuit, err)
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
	resumed, importErr := c.completeAndImport(ctx, f, key, part)
	closeErr := part.Close()
	isDamaged := errors.Is(importErr, keys.ErrMismatch)
	if importErr != nil && !isDamaged {
		return importErr // The file stays, so that the next fetch resumes it.
	}
	removeErr := os.Remove(path)
	if err := errors.Join(closeErr, removeErr); err != nil {
		return err
	}
	if isDamaged && resumed {
		return c.fetchProvingKey(ctx, f, key)
	}
	return importErr
}

// completeAndImport downloads the rest of a key, and asks again for as long as each try gets further.
// It reports whether part already had some of the key.
func (c *Client) completeAndImport(ctx context.Context, f KeyFetch, key keys.Entry, part *os.File) (bool, error) {
	have, err := part.Seek(0, io.SeekEnd)
	if err != nil {
		return false, err
	}
	if f.OnStart != nil {
		f.OnStart(key, have)
	}
	resumed := have > 0
	for have < key.ProvingKeySize {
		reached, err := c.downloadFrom(ctx, part, key, have)
		if reached <= have {
			return resumed, err
		}
		have = reached
	}
	err = f.Set.ImportProvingKey(ctx, key.Circuit, io.NewSectionReader(part, 0, key.ProvingKeySize))
	return resumed, err
}

// downloadFrom returns how far into the key it has written, and why no further.
func (c *Client) downloadFrom(ctx context.Context, part io.WriterAt, key keys.Entry, from int64) (int64, error) {
	rest := get(c.route("keys", key.ProvingKeyDigest.String()))
	rest.from = from
	response, err := c.send(ctx, rest)
	if err != nil {
		return from, err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusPartialContent {
		from = 0 // A proxy may ignore the range.
	}
	written, err := io.CopyN(io.NewOffsetWriter(part, from), response.Body, key.ProvingKeySize-from)
	reached := from + written
	if err != nil {
		const message = "the download stopped at %d of %d bytes, from where it can resume: %w"
		return reached, fmt.Errorf(message, reached, key.ProvingKeySize, err)
	}
	return reached, nil
}
