package keys

import (
	"archive/tar"
	"bufio"
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/turnfold/turnfold/internal/jsonfile"
)

const (
	// maxArchiveSize bounds what an import writes before it knows the file's digest.
	maxArchiveSize = 32 << 30
	// maxPadding is how much may follow an archive's end: tar programs fill a record.
	maxPadding = 1 << 20
)

// An Imported says what an import found.
type Imported struct {
	// Digest is that of the whole file, as [Set.Export] returned it.
	Digest   Digest
	Contents Contents
	// Keys are the file's entries, and Added is how many the set did not have.
	Keys  []Entry
	Added int
}

// Import adds the keys in either kind of file that [Set.Export] writes: all of
// them, or none if it fails. A set that gains an entry this way makes no more keys.
//
// It fails with [ErrMismatch] if the set has other keys for one of the circuits, if
// it would add to a ceremony's keys, or if expect is not nil and is not the file's
// digest. To import is to trust whoever made the keys, so expect should reach the
// caller by another route.
func (s *Set) Import(ctx context.Context, r io.Reader, expect *Digest) (*Imported, error) {
	whole := newDigester()
	r = io.TeeReader(cancellable{ctx, r}, whole)
	file, archive, err := openExport(r)
	if err != nil {
		return nil, err
	}
	result := &Imported{Keys: file.entries()}

	u, err := s.store.begin(ctx, s.opts.OnWait)
	if err != nil {
		return nil, err
	}
	defer u.end()
	m, err := s.manifest()
	if err != nil {
		return nil, err
	}
	isCeremonys := slices.ContainsFunc(m.Keys, func(e Entry) bool { return e.Ceremony != Ceremony{} })
	result.Added, err = s.merge(m, result.Keys)
	if err != nil {
		return nil, err
	}
	if result.Added > 0 && isCeremonys {
		return nil, fmt.Errorf("%w: key set %q is a ceremony's, and one key from elsewhere would undo that; import into another set", ErrMismatch, s.name)
	}
	if err := u.stageVerifyingKeys(file); err != nil {
		return nil, err
	}
	if archive != nil {
		result.Contents = AllKeys
		if err := u.stageProvingKeys(archive, result.Keys); err != nil {
			return nil, err
		}
		if err := drain(r); err != nil {
			return nil, err
		}
	}
	result.Digest = whole.digest()
	if expect != nil && result.Digest != *expect {
		return nil, fmt.Errorf("%w: the file's digest is %s, expected %s", ErrMismatch, result.Digest, expect)
	}
	if err := u.publish(ctx); err != nil {
		return nil, err
	}
	if err := m.write(s.manifestPath()); err != nil {
		return nil, err
	}
	return result, nil
}

// merge adds the entries that m lacks, and returns their number.
func (s *Set) merge(m *manifest, entries []Entry) (added int, err error) {
	for _, e := range entries {
		if have, ok := m.find(e.Circuit); !ok {
			m.Keys = append(m.Keys, e)
			m.Imported = true
			added++
		} else if have != e {
			return 0, fmt.Errorf("%w: key set %q already has other keys for %s; import into another set", ErrMismatch, s.name, e.Circuit)
		}
	}
	return added, checkEntries(m.Keys)
}

func (u *update) stageVerifyingKeys(file *exportFile) error {
	for _, key := range file.Keys {
		if _, err := decodeVerifyingKey(key.Entry, key.Data); err != nil {
			return err
		}
		if _, err := u.stageVerifyingKey(key.Data); err != nil {
			return err
		}
	}
	return nil
}

// stageProvingKeys takes one member for each entry, in order, and no other. No
// name or size from the archive is used: both must be what the entry says.
func (u *update) stageProvingKeys(archive *tar.Reader, entries []Entry) error {
	var size int64
	for _, e := range entries {
		size += e.ProvingKeySize
	}
	if size > maxArchiveSize {
		return jsonfile.Malformed("the proving keys total %d GiB, over the limit of %d", size>>30, maxArchiveSize>>30)
	}
	for _, e := range entries {
		member, err := archive.Next()
		if err != nil {
			return archiveFault(err)
		}
		// A sparse member could turn a small file into gigabytes of zeros.
		plain := member.Typeflag == tar.TypeReg && len(member.PAXRecords) == 0
		if !plain || member.Name != e.provingKeyFile() || member.Size != e.ProvingKeySize {
			return jsonfile.Malformed("the archive has %.80q where the proving key of %s belongs", member.Name, e.Circuit)
		}
		fits, err := u.stageProvingKey(e, archive)
		if err != nil {
			return archiveFault(err)
		}
		if !fits {
			return jsonfile.Malformed("the proving key of %s does not match its digest", e.Circuit)
		}
	}
	switch member, err := archive.Next(); {
	case err == nil:
		return jsonfile.Malformed("the archive has an unlisted file %.80q", member.Name)
	case !errors.Is(err, io.EOF):
		return archiveFault(err)
	}
	return nil
}

// drain reads what follows an archive, so that the file's digest covers it.
func drain(r io.Reader) error {
	n, err := io.Copy(io.Discard, io.LimitReader(r, maxPadding+1))
	if n > maxPadding {
		return jsonfile.Malformed("the file goes on after the end of the archive")
	}
	return err
}

// archiveFault tells a bad archive from a failure to read or write.
func archiveFault(err error) error {
	switch {
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return jsonfile.Malformed("the archive is cut short")
	case errors.Is(err, tar.ErrHeader), errors.Is(err, tar.ErrFieldTooLong), errors.Is(err, tar.ErrInsecurePath):
		return jsonfile.Malformed("the archive is damaged: %w", err)
	}
	return err
}

// openExport reads a verifying-keys file, which is either all of r or the first
// member of an archive. If the latter, it also returns the rest of the archive.
func openExport(r io.Reader) (*exportFile, *tar.Reader, error) {
	buffered := bufio.NewReader(r)
	// A tar starts with the name of its first member, which no JSON can.
	start, err := buffered.Peek(len(indexName))
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, nil, err
	}
	if !bytes.Equal(start, []byte(indexName)) {
		file, err := readExportFile(buffered)
		return file, nil, err
	}
	archive := tar.NewReader(buffered)
	if _, err := archive.Next(); err != nil {
		return nil, nil, archiveFault(err)
	}
	file, err := readExportFile(archive)
	return file, archive, archiveFault(err)
}

func readExportFile(r io.Reader) (*exportFile, error) {
	file, err := jsonfile.Read[exportFile](r, exportFormat)
	if err != nil {
		return nil, err
	}
	if len(file.Keys) == 0 {
		return nil, jsonfile.Malformed("the file lists no keys")
	}
	if err := checkEntries(file.entries()); err != nil {
		return nil, jsonfile.Malformed("%s", err)
	}
	for _, key := range file.Keys {
		if sha256.Sum256(key.Data) != key.VerifyingKeyDigest {
			return nil, jsonfile.Malformed("the verifying key of %s does not match its digest", key.Circuit)
		}
	}
	return file, nil
}

func (f *exportFile) entries() []Entry {
	entries := make([]Entry, len(f.Keys))
	for i, key := range f.Keys {
		entries[i] = key.Entry
	}
	return entries
}
