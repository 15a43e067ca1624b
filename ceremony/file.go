package ceremony

import (
	"bufio"
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/turnfold/turnfold/internal/atomicfile"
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
		if len(text) > maxTextSize || !utf8.ValidString(text) || strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) }) {
			return fmt.Errorf("%.40q is not one printable line of at most %d bytes", text, maxTextSize)
		}
	}
	return nil
}

type file struct {
	header
	name   string
	digest keys.Digest
	points int64 // bytes
}

// readFile is [decode] for a file of a folder, whose name it puts in any error.
func readFile(dir, name string, use func(points io.Reader) error) (f file, err error) {
	defer func() {
		f.name = name
		if err != nil {
			err = fmt.Errorf("%s: %w", name, err)
		}
	}()
	path := filepath.Join(dir, name)
	info, err := os.Stat(path)
	if err != nil {
		return f, unreadable(err)
	}
	if !info.Mode().IsRegular() {
		return f, jsonfile.Malformed("not a regular file")
	}
	r, err := os.Open(path)
	if err != nil {
		return f, unreadable(err)
	}
	defer func() { _ = r.Close() }()
	return decode(r, info.Size(), use)
}

func unreadable(err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return jsonfile.Malformed("%w", cause.Err)
	}
	return err
}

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
	f.points = size - int64(len(text)) - sha256.Size
	if f.points < 0 {
		return f, jsonfile.Malformed("the file is cut short")
	}

	hash := sha256.New()
	hash.Write(text)
	_, _ = in.Discard(len(text)) // These are in the buffer.
	points := io.TeeReader(io.LimitReader(in, f.points), hash)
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
	_, err = w.Write(hash.Sum(nil))
	return keys.Digest(hash.Sum(nil)), err
}

// unnamed returns a path for a file whose digest is not yet known.
func (f Folder) unnamed() string { return filepath.Join(f.Dir, ".tmp-"+rand.Text()) }

func (f Folder) checkWritable() error { return atomicfile.Check(f.unnamed()) }

// extend adds a step to the folder and to t. The file's name holds its digest, so
// copying one folder into another overwrites nothing.
func (f Folder) extend(t *Transcript, h header, fill func(io.Writer) error) error {
	h.Previous = t.Digest
	next := file{header: h}
	path := f.unnamed()
	defer func() { _ = os.Remove(path) }() // It is gone if all went well.
	err := atomicfile.Stream(path, 0o666, func(w io.Writer) (err error) {
		next.digest, err = encode(w, h, fill)
		return err
	})
	if err != nil {
		return err
	}
	if err := f.checkUnchanged(t); err != nil {
		return err
	}
	next.name = fmt.Sprintf("%03d-%s-%s%s", len(t.Steps), h.Kind, next.digest.Short(), extension)
	if err := atomicfile.Move(path, filepath.Join(f.Dir, next.name)); err != nil {
		return err
	}
	t.add(next)
	return nil
}

// checkUnchanged keeps a step from forking the chain if another got there first.
func (f Folder) checkUnchanged(t *Transcript) error {
	names, err := f.names()
	if err != nil || len(names) == 0 {
		return err
	}
	if t.Steps == nil {
		return fmt.Errorf("%w: the folder already has a ceremony", ErrRequest)
	}
	now, err := f.Read()
	if err == nil && now.Digest != t.Digest {
		return fmt.Errorf("%w: %s came first; take it again", ErrRequest, now.last().File)
	}
	return err
}
