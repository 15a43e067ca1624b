package cli

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/player"
)

// agreeToTerms shows a player what they are about to consent to. One who joins at a
// terminal is then asked. A script has nobody to ask, and its command is its answer.
func (c call) agreeToTerms(t *player.Table) error {
	asks := c.Command.Name == "join" && !c.Bool("yes") && isTerminal(os.Stdin) && isTerminal(c.stderr)
	w := c.stdout
	if c.json || asks {
		w = c.stderr
	}
	c.roster().describeTerms(w, t)
	fmt.Fprint(w, indent(t.Position.Describe()))
	if !asks {
		return nil
	}
	fmt.Fprint(w, "Sign these terms? [y/N] ")
	answer, _ := bufio.NewReader(os.Stdin).ReadString('\n') // No answer is a refusal.
	answer = strings.ToLower(strings.TrimSpace(answer))
	if answer != "y" && answer != "yes" {
		return &failure{Code: "declined", Message: "you did not agree, and nothing was signed", status: statusRefused}
	}
	return nil
}

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

func playersOf(t *player.Table) (keys []action.PublicKey) {
	for _, player := range t.Match.Setup.Players {
		keys = append(keys, player.Key)
	}
	return keys
}

func (names roster) describeTerms(w io.Writer, t *player.Table) {
	s := t.Match.Setup
	fmt.Fprintf(w, "A match of %s, rules version %d\n", s.Game, s.RulesVersion)
	if t.Position != nil {
		fmt.Fprintf(w, "  match    %s\n", t.Position.Match())
	}
	names.listParties(w, s.Context, playersOf(t), s.Referee)
	if s.Referee == nil {
		fmt.Fprintln(w, "  referee  none, so a player can leave the match unfinished")
	} else {
		fmt.Fprintf(w, "  timeout  %s\n", describeNoticeTerms(s))
	}
	if s.ActionKey != nil {
		fmt.Fprintf(w, "  key      %s, whose maker could forge secret actions\n", keys.Digest(*s.ActionKey).Short())
	}
	if options := s.Options.Clone(); len(t.Match.Actions) == 0 && options.Compact() == nil {
		fmt.Fprintf(w, "  options  %s\n", printable(string(options)))
	}
	fmt.Fprintln(w)
}
