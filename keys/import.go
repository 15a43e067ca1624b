package keys

import (
	"archive/tar"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/turnfold/turnfold/internal/jsonfile"
)

const (
	gibibyte = 1 << 30
	// maxArchiveSize bounds what an import writes before it knows the file's digest.
	maxArchiveSize = 32 * gibibyte
	// maxPadding is how much may follow an archive's end, where tar programs fill up a record.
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
//
// One thing can be added to a ceremony's keys that are not checked here: a second ceremony's
// lift and join, from a file whose digest is expected.
func (s *Set) Import(ctx context.Context, r io.Reader, expect *Digest) (*Imported, error) {
	r, wholeFile := readAndHash(ctx, r)
	file, archive, err := openExport(r)
	if err != nil {
		return nil, err
	}
	u, err := s.beginUpdate(ctx)
	if err != nil {
		return nil, err
	}
	defer u.end()

	result := &Imported{Keys: file.entries()}
	result.Added, err = u.importEntries(result.Keys, expect != nil)
	if err != nil {
		return nil, err
	}
	if err := u.stageVerifyingKeys(file); err != nil {
		return nil, err
	}
	if archive != nil {
		result.Contents = AllKeys
		if err := u.stageArchive(archive, result.Keys); err != nil {
			return nil, err
		}
		if err := readPadding(r); err != nil {
			return nil, err
		}
	}

	result.Digest = wholeFile.digest()
	if expect != nil && result.Digest != *expect {
		return nil, fmt.Errorf("%w: the file's digest is %s, expected %s", ErrMismatch, result.Digest, expect)
	}
	if err := u.publish(ctx); err != nil {
		return nil, err
	}
	if err := u.saveManifest(); err != nil {
		return nil, err
	}
	return result, nil
}

// importEntries is like addEntries, but guards a ceremony's keys.
func (u *update) importEntries(entries []Entry, hasExpectedDigest bool) (added int, err error) {
	before := u.manifest.Keys
	added, err = u.addEntries(entries)
	if err != nil {
		return 0, err
	}
	if added == 0 || !slices.ContainsFunc(before, Entry.isFromCeremony) {
		return added, nil
	}
	if err := u.checkSecondCeremony(before, u.manifest.Keys[len(before):], hasExpectedDigest); err != nil {
		return 0, err
	}
	return added, nil
}

// checkSecondCeremony fails unless an import may add some entries to a ceremony's.
//
// Any file can say that its keys are from a ceremony. That is no reason to weaken a set that
// is checked here. An unchecked set already rests on an exporter's word, but only on that of an
// exporter whom the user chose, so a server from which keys are fetched unasked cannot add to it.
func (u *update) checkSecondCeremony(before, added []Entry, hasExpectedDigest bool) error {
	isStranger := func(e Entry) bool {
		return !e.IsForMerging() || !e.mayStandBeside(before) || e.Ceremony != added[0].Ceremony
	}
	isChecked := func(e Entry) bool { return u.manifest.origin(e).FirstHand }
	const undone = "%w: key set %q is a ceremony's, and one key from elsewhere would undo that; %s"
	switch {
	case slices.ContainsFunc(added, isStranger):
		return fmt.Errorf(undone, ErrMismatch, u.set.name, "import into another set")
	case slices.ContainsFunc(before, isChecked):
		const remedy = `add the second ceremony from its folder, with "ceremony finish", or import into another set`
		return fmt.Errorf(undone, ErrMismatch, u.set.name, remedy)
	case !hasExpectedDigest:
		const remedy = `to add a second ceremony's keys, give the file's digest with "keys import --expect"`
		return fmt.Errorf(undone, ErrMismatch, u.set.name, remedy)
	}
	return nil
}

// addEntries adds to the manifest those entries that it lacks, and returns their number.
// They were not made by this set, so it makes no more keys.
func (u *update) addEntries(entries []Entry) (added int, err error) {
	m := u.manifest
	for _, e := range entries {
		existing, found := m.find(e.Circuit)
		if found && existing != e {
			return 0, fmt.Errorf("%w: key set %q already has other keys for %s; import into another set",
				ErrMismatch, u.set.name, e.Circuit)
		}
		if !found {
			m.Keys = append(m.Keys, e)
			m.Imported = true
			added++
		}
	}
	return added, checkEntries(m.Keys)
}

func (u *update) stageVerifyingKeys(file *exportFile) error {
	for _, key := range file.Keys {
		if _, err := decodeVerifyingKey(key.Entry, key.Data); err != nil {
			return err
		}
		if _, err := u.stage(verifyingKeyExtension, fillWith(key.Data)); err != nil {
			return err
		}
	}
	return nil
}

// stageArchive takes one proving key for each entry, in order, and allows no other member.
func (u *update) stageArchive(archive *tar.Reader, entries []Entry) error {
	var size int64
	for _, e := range entries {
		size += e.ProvingKeySize
	}
	if size > maxArchiveSize {
		return jsonfile.Malformed("the proving keys total %d GiB, over the limit of %d",
			size/gibibyte, maxArchiveSize/gibibyte)
	}
	for _, e := range entries {
		if err := u.stageNextMember(archive, e); err != nil {
			return err
		}
	}
	extra, err := archive.Next()
	if errors.Is(err, io.EOF) {
		return nil
	}
	if err != nil {
		return archiveFault(err)
	}
	return jsonfile.Malformed("the archive has an unlisted file %.80q", extra.Name)
}

// stageNextMember never uses a name or a size from the archive. Both must be what the entry says.
func (u *update) stageNextMember(archive *tar.Reader, e Entry) error {
	member, err := archive.Next()
	if err != nil {
		return archiveFault(err)
	}
	// A sparse member could turn a small file into gigabytes of zeros.
	isPlain := member.Typeflag == tar.TypeReg && len(member.PAXRecords) == 0
	if !isPlain || member.Name != e.provingKeyFile() || member.Size != e.ProvingKeySize {
		return jsonfile.Malformed("the archive has %.80q where the proving key of %s belongs", member.Name, e.Circuit)
	}
	matches, err := u.stageProvingKey(e, archive)
	if err != nil {
		return archiveFault(err)
	}
	if !matches {
		return jsonfile.Malformed("the proving key of %s does not match its digest", e.Circuit)
	}
	return nil
}

// readPadding reads what follows an archive, so that the file's digest covers it.
func readPadding(r io.Reader) error {
	n, err := io.Copy(io.Discard, io.LimitReader(r, maxPadding+1))
	if n > maxPadding {
		return jsonfile.Malformed("the file goes on after the end of the archive")
	}
	return err
}
