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
func readFile[T any](path string, decode func(io.Reader) (T, error)) (T, error) {
	f, err := os.Open(path)
	if err != nil {
		var none T
		return none, blameFile(path, err)
	}
	defer func() { _ = f.Close() }()
	value, err := decode(f)
	return value, blameFile(path, err)
}

// blameFile is like about, and also makes a failure to read that path the user's fault, not the machine's.
func blameFile(path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok && pathErr.Path == path {
		return about(path, jsonfile.Malformed("%w", pathErr.Err))
	}
	return about(path, err)
}

// readMatch is [game.ReadMatch], with a hint for the file most often given in its place.
func readMatch(r io.Reader) (*game.Match, error) {
	var text bytes.Buffer
	match, err := game.ReadMatch(io.TeeReader(r, &text))
	if err == nil {
		return match, nil
	}
	if _, scriptErr := game.ReadScript(&text); scriptErr == nil {
		return nil, jsonfile.Malformed(`it is a script, of which "play" makes a match`)
	}
	return nil, err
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
	return passedFile{match: &notice.Match, demand: &notice.Demand}, nil
}

// about puts the name of a file before an error. It returns nil for nil.
func about(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", path, err)
}
