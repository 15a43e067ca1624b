package ceremony

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/turnfold/turnfold/internal/jsonfile"
	"github.com/turnfold/turnfold/keys"
)

// A file is a JSON header, then points, then the SHA-256 of both. That checksum
// tells a damaged file from a dishonest one. The file's digest covers all three.
const (
	extension = ".ceremony"
	// headerEnd is the only brace that an indented object has at the start of a line.
	headerEnd     = "\n}\n"
	maxHeaderSize = 1 << 16
	maxTextSize   = 512
	maxCircuits   = 64
)

var format = jsonfile.Format{Name: "turnfold-ceremony", Version: 1, MaxBytes: maxHeaderSize}

// A Kind says what a step does.
type Kind string

// The kinds of step.
const (
	KindInit         Kind = "init"
	KindContribution Kind = "contribution"
	KindBeacon       Kind = "beacon"
)

// A header says what a file's step is, and which file it follows.
type header struct {
	jsonfile.Header
	Kind     Kind        `json:"kind"`
	Previous keys.Digest `json:"previous,omitzero"`

	Circuits     []Circuit `json:"circuits,omitzero"`      // of an init
	BeaconSource string    `json:"beacon_source,omitzero"` // of an init, if it has one
	Contributor  string    `json:"contributor,omitzero"`
	Beacon       string    `json:"beacon,omitzero"`
}

// check requires the fields of the header's kind and no others, all fit to print.
func (h header) check() error {
	switch {
	case !slices.Contains([]Kind{KindInit, KindContribution, KindBeacon}, h.Kind):
		return fmt.Errorf("there is no step %.40q", h.Kind)
	case (h.Kind == KindInit) != (len(h.Circuits) > 0) || len(h.Circuits) > maxCircuits:
		return fmt.Errorf("an init, and no other step, names 1 to %d circuits", maxCircuits)
	case h.Kind != KindInit && h.BeaconSource != "":
		return errors.New("only an init names the beacons' source")
	case (h.Kind == KindContribution) != (h.Contributor != ""):
		return errors.New("a contribution, and no other step, needs a name")
	case (h.Kind == KindBeacon) != (h.Beacon != ""):
		return errors.New("the close of a phase, and no other step, needs a beacon")
	}
	texts := []string{h.BeaconSource, h.Contributor, h.Beacon}
	for i, c := range h.Circuits {
		if slices.ContainsFunc(h.Circuits[:i], func(earlier Circuit) bool { return earlier.Name == c.Name }) {
			return fmt.Errorf("%.128q is listed twice", c.Name)
		}
		texts = append(texts, c.Name)
	}
	for _, text := range texts {
		if len(text) > maxTextSize || !isPrintable(text) {
			return fmt.Errorf("%.40q is not one printable line of at most %d bytes", text, maxTextSize)
		}
	}
	return nil
}

func isPrintable(text string) bool {
	isUnprintable := func(r rune) bool { return !unicode.IsPrint(r) }
	return utf8.ValidString(text) && !strings.ContainsFunc(text, isUnprintable)
}

// A file is all that is kept of one that has been read or written.
type file struct {
	header
	name       string
	digest     keys.Digest
	pointBytes int64
}

// skipPoints is for [decode], to read a file's header and check its checksum alone.
func skipPoints(io.Reader) error { return nil }

// noPoints is for [encode], to write a file that is only a header.
func noPoints(io.Writer) error { return nil }

// decode streams a file's points through use, and then checks its checksum.
func decode(r io.Reader, size int64, use func(points io.Reader) error) (f file, err error) {
	in := bufio.NewReaderSize(r, maxHeaderSize)
	text, err := in.Peek(maxHeaderSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return f, err
	}
	if end := bytes.Index(text, []byte(headerEnd)); end >= 0 {
		text = text[:end+len(headerEnd)]
	}
	f.header, err = decodeHeader(text)
	if err != nil {
		return f, err
	}
	f.pointBytes = size - int64(len(text)) - sha256.Size
	if f.pointBytes < 0 {
		return f, jsonfile.Malformed("the file is cut short")
	}

	hash := sha256.New()
	hash.Write(text)
	_, _ = in.Discard(len(text)) // These are in the buffer.
	points := io.TeeReader(io.LimitReader(in, f.pointBytes), hash)
	if err := use(points); err != nil {
		return f, err
	}
	if _, err := io.Copy(io.Discard, points); err != nil {
		return f, err
	}
	checksum, err := io.ReadAll(io.LimitReader(in, sha256.Size))
	if err != nil {
		return f, err
	}
	if !bytes.Equal(checksum, hash.Sum(nil)) {
		return f, jsonfile.Malformed("the file is cut short or altered: it does not match its checksum")
	}
	hash.Write(checksum)
	f.digest = keys.Digest(hash.Sum(nil))
	return f, nil
}

func decodeHeader(text []byte) (header, error) {
	h, err := jsonfile.Read[header](bytes.NewReader(text), format)
	if err != nil {
		return header{}, err
	}
	if err := h.check(); err != nil {
		return header{}, jsonfile.Malformed("%w", err)
	}
	if again, err := jsonfile.Marshal(h); err != nil || !bytes.Equal(again, text) {
		return header{}, jsonfile.Malformed("the header is not spelled as it was written")
	}
	return *h, nil
}

// encode writes a file whose points come from fill, and returns its digest.
func encode(w io.Writer, h header, fill func(io.Writer) error) (keys.Digest, error) {
	h.Header = format.Header()
	text, err := jsonfile.Marshal(h)
	if err != nil {
		return keys.Digest{}, err
	}
	hash := sha256.New()
	w = io.MultiWriter(w, hash)
	if _, err := w.Write(text); err != nil {
		return keys.Digest{}, err
	}
	if err := fill(w); err != nil {
		return keys.Digest{}, err
	}
	checksum := hash.Sum(nil)
	if _, err := w.Write(checksum); err != nil {
		return keys.Digest{}, err
	}
	return keys.Digest(hash.Sum(nil)), nil
}
