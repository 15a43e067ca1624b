package keys

import (
	"context"
	"io"

	"github.com/turnfold/turnfold/internal/jsonfile"
	"github.com/turnfold/turnfold/keys/internal/keydir"
)

// An update is a change to one set, made under the home's lock. It has three steps: stage
// the new key files, publish them, and save the manifest. The manifest comes last, so a set
// never names a key whose making or import was cut short.
type update struct {
	set    *Set
	writer *keydir.Writer
	// manifest was read under the lock, so nobody else changes it before the update ends.
	manifest *manifest
	// staged has the digest of each staged file, by the file's name.
	staged map[string]Digest
}

// beginUpdate waits for the home's lock. The caller must call end.
func (s *Set) beginUpdate(ctx context.Context) (*update, error) {
	writer, err := s.store.dir.Begin(ctx, s.opts.OnWait)
	if err != nil {
		return nil, err
	}
	m, err := s.manifest()
	if err != nil {
		writer.End()
		return nil, err
	}
	return &update{set: s, writer: writer, manifest: m, staged: make(map[string]Digest)}, nil
}

func (u *update) end() { u.writer.End() }

// stage writes a key file, which is named by its digest and the extension.
func (u *update) stage(extension string, fill fillFunc) (fingerprint, error) {
	var written fingerprint
	err := u.writer.Stage(func(w io.Writer) (file string, err error) {
		written, err = writeAndHash(w, fill)
		return written.digest.String() + extension, err
	})
	if err != nil {
		return fingerprint{}, err
	}
	u.staged[written.digest.String()+extension] = written.digest
	return written, nil
}

// stageProvingKey stages r, and reports whether it is the key that the entry names.
func (u *update) stageProvingKey(e Entry, r io.Reader) (matches bool, err error) {
	written, err := u.stage(provingKeyExtension, fillFrom(limitToProvingKey(r, e)))
	if err != nil {
		return false, err
	}
	return written == e.provingKey(), nil
}

// publish moves the staged files into place.
func (u *update) publish(ctx context.Context) error {
	for file, digest := range u.staged {
		if err := u.publishFile(ctx, file, digest); err != nil {
			return err
		}
	}
	return nil
}

// publishFile never overwrites a file that is already there. It checks that file instead,
// so that success means that the key will load.
func (u *update) publishFile(ctx context.Context, file string, digest Digest) error {
	if u.set.store.dir.HasKey(file) {
		return u.set.store.checkKey(ctx, file, digest)
	}
	return u.writer.Publish(file)
}

func (u *update) saveManifest() error {
	if err := checkEntries(u.manifest.Keys); err != nil {
		return err
	}
	text, err := jsonfile.Marshal(u.manifest)
	if err != nil {
		return err
	}
	return u.writer.WriteManifest(u.set.name, text)
}
