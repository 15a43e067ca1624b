package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/jsonfile"
	"github.com/turnfold/turnfold/player"
)

// readFile decodes the file that a user named, and puts that name in any error.
func readFile[T any](path string, decode func(io.Reader) (T, error)) (value T, err error) {
	f, err := os.Open(path)
	if err == nil {
		defer func() { _ = f.Close() }()
		value, err = decode(f)
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok && pathErr.Path == path {
		err = jsonfile.Malformed("%w", pathErr.Err)
	}
	return value, about(path, err)
}

// readMatch is [game.ReadMatch], with a hint for the file most often given in its place.
func readMatch(r io.Reader) (*game.Match, error) {
	var text bytes.Buffer
	match, err := game.ReadMatch(io.TeeReader(r, &text))
	if err != nil {
		if _, notScript := game.ReadScript(&text); notScript == nil {
			err = jsonfile.Malformed(`it is a script, of which "play" makes a match`)
		}
	}
	return match, err
}

// A passedFile is what players and referees hand each other: a match, or a notice.
type passedFile struct {
	match *game.Match
	// demand is nil unless the file is a notice.
	demand *player.Demand
}

func readPassed(r io.Reader) (passedFile, error) {
	text, err := jsonfile.Text(r, game.MaxMatchBytes)
	if err != nil {
		return passedFile{}, err
	}
	if jsonfile.FormatOf(text) != player.NoticeFormat {
		match, err := readMatch(bytes.NewReader(text))
		return passedFile{match: match}, err
	}
	notice, err := player.ReadNotice(bytes.NewReader(text))
	if err != nil {
		return passedFile{}, err
	}
	return passedFile{&notice.Match, &notice.Demand}, nil
}

func about(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", path, err)
}
