package cli

import (
	"io"
	"strings"

	"github.com/turnfold/turnfold/cli/internal/detect"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/rollup"
)

// A fileKind is a kind of file that a command writes, and so may replace.
type fileKind struct {
	// name completes the sentence "The file is not …".
	name string
	// binary holds if such a file must not be written to a terminal.
	binary bool
	// describes reports whether the file at a path is of this kind.
	describes func(path string) bool
}

var (
	proofKind         = fileKind{name: "a proof", describes: detect.IsProof}
	noticeKind        = fileKind{name: "a notice", describes: detect.IsNotice}
	standingsKind     = fileKind{name: "a file of standings", describes: detect.IsStandings}
	verifyingKeysKind = fileKind{name: "an export of verifying keys", describes: detect.IsVerifyingKeys}
	provingKeysKind   = fileKind{name: "an export of proving keys", describes: detect.IsProvingKeys, binary: true}
	backupKind        = fileKind{name: "a backup", describes: detect.IsBackup, binary: true}
	benchKind         = fileKind{name: "a benchmark's result", describes: detect.IsBenchResult}
	chartKind         = fileKind{name: "a benchmark's chart", describes: detect.IsChart}
	profileKind       = fileKind{name: "a profile", describes: detect.IsProfile, binary: true}
	requestKind       = fileKind{name: "a request", describes: isReadBy(game.ReadRequest)}
	receiptKind       = fileKind{name: "a receipt", describes: isReadBy(game.ReadReceipt)}
	excerptKind       = fileKind{name: "an excerpt", describes: isReadBy(game.ReadExcerpt)}
	seasonKind        = fileKind{name: "a season proof", describes: isReadBy(rollup.ReadProof)}
	seasonReceiptKind = fileKind{name: "a season's receipt", describes: isReadBy(rollup.ReadReceipt)}
	// unknownKind replaces nothing.
	unknownKind = fileKind{name: "known to be this command's", describes: func(string) bool { return false }}
)

// isReadBy recognises the small files that decode can read.
func isReadBy[T any](decode func(io.Reader) (T, error)) func(path string) bool {
	return func(path string) bool {
		_, err := readFile(path, decode)
		return err == nil
	}
}

// outputKind returns the kind of file that the command writes to -o.
func (c call) outputKind() fileKind {
	switch strings.TrimPrefix(c.Command.HelpName, c.name+" ") {
	case "play", "simulate", "match new", "match find":
		return c.finishedMatchKind()
	case "match hand-over":
		return handoverKind
	case "player export":
		return c.exportedKeyKind()
	case "match notice":
		return noticeKind
	case "open sign":
		return requestKind
	case "excerpt new":
		return excerptKind
	case "demo", "prove", "merge", "link", "submit", "tournament prove":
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
	case "rollup add", "rollup void", "rollup uphold", "rollup show":
		return seasonKind
	case "rollup receipt":
		return seasonReceiptKind
	case "backup":
		return backupKind
	case "bench":
		return benchKind
	}
	return unknownKind
}

// finishedMatchKind is what a new match may replace. A match in play may be the only copy of another
// player's latest action.
func (c call) finishedMatchKind() fileKind {
	isFinished := func(path string) bool { return detect.IsFinishedMatch(path, c.games) }
	return fileKind{name: "a finished match", describes: isFinished}
}
