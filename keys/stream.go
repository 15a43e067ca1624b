package keys

import (
	"context"
	"crypto/sha256"
	"hash"
	"io"
)

// A key can take gigabytes, so it is hashed as it streams past and is never held twice.
// This file has the readers and writers that do so.

// A fingerprint identifies the contents of a file.
type fingerprint struct {
	digest Digest
	size   int64
}

// A digester hashes and counts what is written to it.
type digester struct {
	hash hash.Hash
	size int64
}

func newDigester() *digester { return &digester{hash: sha256.New()} }

// Write never fails.
func (d *digester) Write(p []byte) (int, error) {
	d.size += int64(len(p))
	return d.hash.Write(p)
}

func (d *digester) digest() Digest { return Digest(d.hash.Sum(nil)) }

func (d *digester) fingerprint() fingerprint { return fingerprint{digest: d.digest(), size: d.size} }

// A fillFunc writes the contents of a file.
type fillFunc func(io.Writer) error

func fillWith(data []byte) fillFunc {
	return func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}
}

func fillFrom(r io.Reader) fillFunc {
	return func(w io.Writer) error {
		_, err := io.Copy(w, r)
		return err
	}
}

// writeAndHash has fill write to w, and returns the fingerprint of what it wrote.
func writeAndHash(w io.Writer, fill fillFunc) (fingerprint, error) {
	written := newDigester()
	err := fill(io.MultiWriter(w, written))
	return written.fingerprint(), err
}

// hashOnly returns the fingerprint of what fill writes, and keeps none of it.
func hashOnly(fill fillFunc) (fingerprint, error) { return writeAndHash(io.Discard, fill) }

// readAndHash returns a reader of r, and a digester of all that has been read through it.
// The reader stops when ctx ends.
func readAndHash(ctx context.Context, r io.Reader) (io.Reader, *digester) {
	read := newDigester()
	return io.TeeReader(cancellable{ctx, r}, read), read
}

// A cancellable reader stops when its context ends, since a key can take seconds to read.
type cancellable struct {
	ctx context.Context
	r   io.Reader
}

func (c cancellable) Read(p []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.r.Read(p)
}
