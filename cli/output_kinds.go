package cli

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io"
	"regexp"
	"strings"

	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/jsonfile"
	"github.com/turnfold/turnfold/player"
)

// A fileKind is a kind of file that a command writes, and so may replace.
type fileKind struct {
	// name completes the sentence "The file is not …".
	name   string
	binary bool
	// describes reports whether the file at a path is of this kind.
	describes func(path string) bool
}

var (
	proofKind         = jsonKind("a proof", "turnfold-proof")
	noticeKind        = jsonKind("a notice", player.NoticeFormat)
	benchKind         = jsonKind("a benchmark's result", "turnfold-bench")
	verifyingKeysKind = jsonKind("an export of verifying keys", "turnfold-verifying-keys")
	provingKeysKind   = fileKind{name: "an export of proving keys", binary: true, describes: isKeyArchive}
	backupKind        = fileKind{name: "a backup", binary: true, describes: isBackupArchive}
	profileKind       = fileKind{name: "a profile", binary: true, describes: isProfile}
	chartKind         = textKind("a benchmark's chart", `^<svg .*\s+<title>turnfold`)
	// Standings are a table or CSV under the same headings, or else JSON.
	standingsKind = textKind("a file of standings", `(?is)^rank[ ,]+name[ ,]+key|^\{\s*"match_count".*"standings"`)
	// unknownKind replaces nothing.
	unknownKind = fileKind{name: "known to be this command's", describes: func(string) bool { return false }}
)

// outputKind returns the kind of file that the command writes to -o.
func (c call) outputKind() fileKind {
	switch strings.TrimPrefix(c.Command.HelpName, c.name+" ") {
	case "play", "simulate", "match new":
		return c.finishedMatchKind()
	case "match notice":
		return noticeKind
	case "demo", "prove", "link", "submit", "tournament prove":
		return proofKind
	case "export":
		if c.Bool("match") {
			return c.finishedMatchKind()
		}
		return proofKind
	case "keys export":
		if c.Bool("proving") {
			return provingKeysKind
		}
		return verifyingKeysKind
	case "tournament standings":
		return standingsKind
	case "backup":
		return backupKind
	case "bench":
		return benchKind
	}
	return unknownKind
}

// finishedMatchKind is what a new match may replace. One in play may be the only copy
// of another player's latest action.
func (c call) finishedMatchKind() fileKind {
	return fileKind{name: "a finished match", describes: func(path string) bool {
		match, err := readFile(path, game.ReadMatch)
		return err == nil && c.isFinished(match)
	}}
}

// isFinished runs the rules, and checks no signature or proof, so it needs no keys.
func (c call) isFinished(match *game.Match) bool {
	position, err := match.Setup.Begin(c.games)
	if err != nil {
		return false
	}
	for _, a := range match.Actions {
		next, err := position.Recall(a)
		if err != nil {
			return false
		}
		position = next.After
	}
	return position.Outcome().Finished
}

func jsonKind(name, format string) fileKind {
	return fileKind{name: name, describes: func(path string) bool { return hasFormat(path, format) }}
}

func hasFormat(path, format string) bool { return jsonfile.FormatOf(textOf(path)) == format }

func textKind(name, pattern string) fileKind {
	return fileKind{name: name, describes: func(path string) bool {
		return regexp.MustCompile(pattern).Match(textOf(path))
	}}
}

// textOf returns nil for a file that cannot be read, which is then of no kind.
func textOf(path string) []byte {
	text, _ := readFile(path, func(r io.Reader) ([]byte, error) { return jsonfile.Text(r, game.MaxMatchBytes) })
	return text
}

func isKeyArchive(path string) bool {
	first, err := readFile(path, func(r io.Reader) (*tar.Header, error) { return tar.NewReader(r).Next() })
	return err == nil && first.Name == "verifying-keys.json"
}

func isBackupArchive(path string) bool {
	archive, err := zip.OpenReader(path)
	if err != nil {
		return false
	}
	defer func() { _ = archive.Close() }()
	return strings.HasPrefix(archive.Comment, "turnfold-backup ")
}

// isProfile looks for the sample types of pprof's two profiles, which have no header.
func isProfile(path string) bool {
	const maxProfileBytes = 64 << 20
	profile, err := readFile(path, func(r io.Reader) ([]byte, error) {
		unzipped, err := gzip.NewReader(r)
		if err != nil {
			return nil, err
		}
		return io.ReadAll(io.LimitReader(unzipped, maxProfileBytes))
	})
	// In the table of strings, each follows the byte "2" and its length.
	isCPU := bytes.Contains(profile, []byte("2\x03cpu2\x0bnanoseconds"))
	isMemory := bytes.Contains(profile, []byte("2\x0dalloc_objects"))
	return err == nil && (isCPU || isMemory)
}
