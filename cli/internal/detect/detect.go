// Package detect tells what a path holds, so that a command does not write over something valuable.
//
// Each Is function recognises one kind of file that a command writes. It checks only enough to tell the kind,
// and reports false for a file that it cannot read. [HomeHolding] recognises the folders of a home.
package detect

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"regexp"
	"strings"

	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/jsonfile"
	"github.com/turnfold/turnfold/player"
)

// IsProof recognises a proof file.
func IsProof(path string) bool { return hasFormat(path, "turnfold-proof") }

// IsNotice recognises a referee's notice.
func IsNotice(path string) bool { return hasFormat(path, player.NoticeFormat) }

// IsBenchResult recognises the JSON that a benchmark saves.
func IsBenchResult(path string) bool { return hasFormat(path, "turnfold-bench") }

// IsVerifyingKeys recognises an export of verifying keys.
func IsVerifyingKeys(path string) bool { return hasFormat(path, "turnfold-verifying-keys") }

// IsChart recognises a benchmark's chart.
func IsChart(path string) bool { return matches(path, `^<svg .*\s+<title>turnfold`) }

// IsStandings recognises standings in any of their formats.
func IsStandings(path string) bool {
	const (
		tableOrCSV = `^rank[ ,]+name[ ,]+key`
		json       = `^\{\s*"match_count".*"standings"`
	)
	return matches(path, "(?is)"+tableOrCSV+"|"+json)
}

// IsProvingKeys recognises an export of proving keys, which is a tar that starts with the verifying keys.
func IsProvingKeys(path string) bool {
	first, err := read(path, func(r io.Reader) (*tar.Header, error) {
		return tar.NewReader(r).Next()
	})
	return err == nil && first.Name == "verifying-keys.json"
}

// IsBackup recognises the backup of a home.
func IsBackup(path string) bool {
	archive, err := zip.OpenReader(path)
	if err != nil {
		return false
	}
	defer func() { _ = archive.Close() }()
	return strings.HasPrefix(archive.Comment, "turnfold-backup ")
}

// A pprof profile has no header, so it is known by the names of its sample types. In the profile's table of
// strings, each name follows the byte "2" and its own length.
const (
	cpuSampleType    = "2\x03cpu2\x0bnanoseconds"
	memorySampleType = "2\x0dalloc_objects"
	maxProfileBytes  = 64 << 20
)

// IsProfile recognises a profile of the processor's time or of memory.
func IsProfile(path string) bool {
	profile, err := read(path, unzipProfile)
	if err != nil {
		return false
	}
	return bytes.Contains(profile, []byte(cpuSampleType)) || bytes.Contains(profile, []byte(memorySampleType))
}

func unzipProfile(r io.Reader) ([]byte, error) {
	unzipped, err := gzip.NewReader(r)
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(unzipped, maxProfileBytes))
}

// IsFinishedMatch recognises the file of a match that is over.
func IsFinishedMatch(path string, games game.Games) bool {
	match, err := read(path, game.ReadMatch)
	return err == nil && HasFinished(match, games)
}

// HasFinished reports whether a match is over. It runs the rules and checks no signature or proof, so it
// needs no keys.
func HasFinished(match *game.Match, games game.Games) bool {
	position, err := match.Setup.Begin(games)
	if err != nil {
		return false
	}
	for _, a := range match.Actions {
		transition, err := position.Recall(a)
		if err != nil {
			return false
		}
		position = transition.After
	}
	return position.Outcome().Finished
}

// SameFile reports whether two paths lead to one file or folder, which exists.
func SameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

func hasFormat(path, format string) bool {
	text, err := read(path, readText)
	return err == nil && jsonfile.FormatOf(text) == format
}

func matches(path, pattern string) bool {
	text, err := read(path, readText)
	return err == nil && regexp.MustCompile(pattern).Match(text)
}

// readText allows the size of a match file, which is the largest text that a command writes.
func readText(r io.Reader) ([]byte, error) { return jsonfile.Text(r, game.MaxMatchBytes) }

func read[T any](path string, decode func(io.Reader) (T, error)) (T, error) {
	f, err := os.Open(path)
	if err != nil {
		var none T
		return none, err
	}
	defer func() { _ = f.Close() }()
	return decode(f)
}
