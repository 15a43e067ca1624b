package keys

import (
	"archive/tar"
	"bytes"
	"context"
	"io"
	"slices"

	"github.com/turnfold/turnfold/internal/jsonfile"
)

// memberMode is the permissions that an archive records for its members.
const memberMode = 0o644

// Contents say what an export holds.
type Contents int

const (
	// VerifyingKeys are all that a verifier needs, as one small JSON file.
	VerifyingKeys Contents = iota
	// AllKeys are all that a prover needs, as a tar of that file and the proving keys.
	AllKeys
	// FlatKeys are AllKeys without those for merging and for seasons.
	FlatKeys
)

// Export writes the set's keys, checking each on the way, and returns the digest
// of what it wrote. The same set always gives the same bytes.
func (s *Set) Export(ctx context.Context, w io.Writer, contents Contents) (Digest, error) {
	m, err := s.manifest()
	if err != nil {
		return Digest{}, err
	}
	entries := m.Keys
	if contents == FlatKeys {
		entries = slices.DeleteFunc(slices.Clone(entries), func(e Entry) bool { return !e.isForFlatProofs() })
	}
	if len(entries) == 0 {
		return Digest{}, s.errEmpty()
	}
	verifyingKeys, err := s.marshalVerifyingKeys(entries)
	if err != nil {
		return Digest{}, err
	}
	written, err := writeAndHash(w, func(w io.Writer) error {
		if contents != VerifyingKeys {
			return s.writeArchive(ctx, w, verifyingKeys, entries)
		}
		_, err := w.Write(verifyingKeys)
		return err
	})
	return written.digest, err
}

func (s *Set) marshalVerifyingKeys(entries []Entry) ([]byte, error) {
	file := exportFile{Header: exportFormat.Header()}
	for _, e := range entries {
		data, err := s.store.readVerifyingKey(e)
		if err != nil {
			return nil, err
		}
		file.Keys = append(file.Keys, exportedKey{Entry: e, Data: data})
	}
	return jsonfile.Marshal(file)
}

func (s *Set) writeArchive(ctx context.Context, w io.Writer, verifyingKeys []byte, entries []Entry) error {
	archive := tar.NewWriter(w)
	if err := writeMember(archive, firstMember, bytes.NewReader(verifyingKeys), int64(len(verifyingKeys))); err != nil {
		return err
	}
	for _, e := range entries {
		file := e.provingKeyFile()
		err := s.store.readKey(ctx, file, e.ProvingKeyDigest, func(r io.Reader, size int64) error {
			return writeMember(archive, file, r, size)
		})
		if err != nil {
			return err
		}
	}
	return archive.Close()
}

func writeMember(archive *tar.Writer, name string, r io.Reader, size int64) error {
	if err := archive.WriteHeader(&tar.Header{Name: name, Size: size, Mode: memberMode}); err != nil {
		return err
	}
	_, err := io.Copy(archive, r)
	return err
}
