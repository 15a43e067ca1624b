package cli

import (
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/dustin/go-humanize/english"

	"github.com/turnfold/turnfold/cli/internal/detect"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/player"
)

// An intake is the result of "open take".
type intake struct {
	Added    int            `json:"added"`
	Refused  int            `json:"refused"`
	Requests []takenRequest `json:"requests"`
	// Error is that of the first request that was refused.
	Error *failure `json:"error,omitzero"`
}

// A takenRequest is what came of one file. One that the match held already has an error, and
// its receipt again.
type takenRequest struct {
	File    string   `json:"file"`
	Action  int      `json:"action,omitzero"`
	Receipt string   `json:"receipt,omitzero"`
	Error   *failure `json:"error,omitzero"`

	request *game.Request // or nil if the file cannot be read
}

func takeRequests(c call) error {
	if !c.IsSet("receipts") {
		return usage("take needs --receipts FOLDER")
	}
	folder := c.String("receipts")
	files, err := c.readRequests(c.Args().Tail())
	if err != nil {
		return err
	}
	var readable []*takenRequest
	var requests []*game.Request
	for i, file := range files {
		if file.request != nil {
			readable = append(readable, &files[i])
			requests = append(requests, file.request)
		}
	}
	if err := c.makeFolder(folder); err != nil {
		return err
	}

	var answers []player.Answer
	_, err = c.extendMatch(mustExist, func(me player.Player, m *game.Match) (view *player.View, err error) {
		view, answers, err = me.TakeIn(c.Context.Context, m, requests)
		return view, err
	})
	if err != nil {
		return err
	}
	for i, answer := range answers {
		if err := c.recordAnswer(readable[i], answer, folder); err != nil {
			return err
		}
	}
	return c.reportIntake(files)
}

// readRequests reads each file in order, and each folder's files in the order of their names.
func (c call) readRequests(args []string) ([]takenRequest, error) {
	paths, err := c.filesIn(args, noOutput)
	if err != nil {
		return nil, err
	}
	return inParallel(paths, func(path string) takenRequest {
		request, err := readFile(path, game.ReadRequest)
		if err != nil {
			return takenRequest{File: printable(path), Error: classify(err)}
		}
		return takenRequest{File: printable(path), request: request}
	}), nil
}

// makeFolder makes a folder for a command's files, before any work that would be lost without it.
func (c call) makeFolder(folder string) error {
	const permissions = 0o777 // before the umask
	if home := detect.HomeHolding(filepath.Join(folder, "file"), c.home()); home != "" {
		return usage("%s is among the files of the home %s", folder, home)
	}
	if err := os.MkdirAll(folder, permissions); err != nil {
		return usage("cannot make the folder %q: %v", folder, err)
	}
	return nil
}

// writeNumbered writes one of a match's many files of a kind, and returns its path.
func (c call) writeNumbered(
	folder string, match game.Digest, number int, kind fileKind, file marshaler,
) (string, error) {
	path := filepath.Join(folder, fmt.Sprintf("%.8s-%d.json", match, number))
	if err := c.checkOutput(output(path), kind); err != nil {
		return "", err
	}
	return path, output(path).write(file)
}

func (c call) recordAnswer(file *takenRequest, answer player.Answer, folder string) (err error) {
	if answer.Refusal != nil {
		file.Error = classify(about(file.File, answer.Refusal))
	}
	if answer.Receipt == nil {
		return nil
	}
	file.Action = answer.Receipt.Action.Nonce
	file.Receipt, err = c.writeNumbered(folder, file.request.Match, file.Action, receiptKind, answer.Receipt)
	return err
}

// reportIntake fails if any request was refused, though the others are in the match by then.
func (c call) reportIntake(files []takenRequest) error {
	result := intake{Requests: files}
	for _, file := range files {
		if file.Error == nil {
			result.Added++
			continue
		}
		result.Refused++
		if result.Error == nil {
			result.Error = new(*file.Error)
		}
	}
	err := report(c, result, result.describe)
	if err != nil || result.Error == nil {
		return err
	}
	result.Error.printed = true
	return result.Error
}

func (in intake) describe(w io.Writer) {
	for _, file := range in.Requests {
		if file.Error != nil {
			fmt.Fprintln(w, file.Error.Message)
		}
		if file.Receipt != "" {
			fmt.Fprintf(w, "%s is action %d, with the receipt %s\n", file.File, file.Action, printable(file.Receipt))
		}
	}
	fmt.Fprintf(w, "Added %s, and refused %d.\n", english.Plural(in.Added, "request", ""), in.Refused)
}
