package cli

import (
	"fmt"
	"io"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/game"
)

// A checkedReceipt is the result of "open check".
type checkedReceipt struct {
	Match  game.Digest      `json:"match"`
	Action int              `json:"action"`
	Words  string           `json:"words"`
	Author action.PublicKey `json:"author"`
	Seat   int              `json:"seat"`
	Signer action.PublicKey `json:"signer"`
	// InMatch is false if the copy of the match is from before the action.
	InMatch bool `json:"in_match"`
}

func checkReceipt(c call) error {
	path := c.Args().Get(1)
	receipt, err := readFile(path, game.ReadReceipt)
	if err != nil {
		return err
	}
	view, err := c.lookAsStranger()
	if err != nil {
		return err
	}
	if err := view.Position.CheckReceipt(receipt); err != nil {
		return about(path, err)
	}
	isKept, err := receipt.IsKeptIn(view.Recent)
	if err != nil {
		return about(c.Args().First(), err)
	}
	a := receipt.Action
	if awaited := view.Position.Awaited(); !isKept && a.Seat != awaited {
		c.notice("This copy of the match awaits seat %d, so seat %d may have had no right to sign.", awaited, a.Seat)
	}
	result := checkedReceipt{
		Match: view.Position.Match(), Action: a.Nonce, Words: wordsOf(view.Game, a.Action),
		Author: a.Author.Key, Seat: a.Seat, Signer: view.Players()[a.Seat], InMatch: isKept,
	}
	return report(c, result, func(w io.Writer) { result.describe(w, c.playerNames()) })
}

func (r checkedReceipt) describe(w io.Writer, names playerNames) {
	fmt.Fprintf(w, "The receipt is valid: seat %d has signed \"%s\" as action %d.\n", r.Seat, r.Words, r.Action)
	fmt.Fprintf(w, "  match    %s\n", r.Match)
	names.listParty(w, "author", r.Author)
	names.listParty(w, fmt.Sprint("seat ", r.Seat), r.Signer)
	if r.InMatch {
		fmt.Fprintln(w, "This copy of the match has that action.")
	} else {
		fmt.Fprintln(w, "This copy of the match stops before that action. Check a later one too.")
	}
}
