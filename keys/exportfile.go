package keys

import (
	"archive/tar"
	"bufio"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"

	"github.com/turnfold/turnfold/internal/jsonfile"
)

// An export is either a JSON file of verifying keys, or a tar archive whose first member is
// that file and whose other members are the proving keys. This file reads the start of both.

// firstMember is the name of the file of verifying keys within an archive.
const firstMember = "verifying-keys.json"

var exportFormat = jsonfile.Format{Name: "turnfold-verifying-keys", Version: 1, MaxBytes: 8 << 20}

// An exportFile is the file of verifying keys.
type exportFile struct {
	jsonfile.Header
	Keys []exportedKey `json:"keys"`
}

type exportedKey struct {
	Entry
	Data hexBytes `json:"verifying_key"`
}

type hexBytes []byte

func (h hexBytes) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, h), nil }

func (h *hexBytes) UnmarshalText(text []byte) error {
	*h = make(hexBytes, hex.DecodedLen(len(text)))
	return jsonfile.DecodeHex(*h, text)
}

func (f *exportFile) entries() []Entry {
	entries := make([]Entry, len(f.Keys))
	for i, key := range f.Keys {
		entries[i] = key.Entry
	}
	return entries
}

// openExport reads the verifying keys from either kind of export. If r is an archive, it
// also returns the rest of that.
func openExport(r io.Reader) (*exportFile, *tar.Reader, error) {
	buffered := bufio.NewReader(r)
	// An archive starts with the name of its first member, and no JSON can start like that.
	start, err := buffered.Peek(len(firstMember))
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, nil, err
	}
	if string(start) != firstMember {
		file, err := readExportFile(buffered)
		return file, nil, err
	}

	archive := tar.NewReader(buffered)
	if _, err := archive.Next(); err != nil {
		return nil, nil, archiveFault(err)
	}
	file, err := readExportFile(archive)
	if err != nil {
		return nil, nil, archiveFault(err)
	}
	return file, archive, nil
}

// readExportFile checks each key against its digest, and decodes none.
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

// archiveFault makes err match [ErrMalformed] if the archive is to blame. It leaves a
// failure to read or write as it is.
func archiveFault(err error) error {
	switch {
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return jsonfile.Malformed("the archive is cut short")
	case errors.Is(err, tar.ErrHeader), errors.Is(err, tar.ErrFieldTooLong), errors.Is(err, tar.ErrInsecurePath):
		return jsonfile.Malformed("the archive is damaged: %w", err)
	}
	return err
}
