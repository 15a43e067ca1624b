package cli

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/player"
)

// agreeToTerms shows a player what they are about to consent to. One who joins at a
// terminal is then asked. A script is not asked, and agrees by running the command.
func (c call) agreeToTerms(view *player.View) error {
	asks := c.Command.Name == "join" && !c.Bool("yes") && isTerminal(os.Stdin) && isTerminal(c.stderr)
	w := c.stdout
	if c.json || asks {
		w = c.stderr
	}
	c.playerNames().describeTerms(w, view)
	fmt.Fprint(w, indent(view.Position.Describe()))
	if asks && !confirm(w, "Sign these terms?") {
		return &failure{Code: "declined", Message: "you did not agree, and nothing was signed", status: statusRefused}
	}
	return nil
}

// confirm asks a question, and reads the answer from standard input.
func confirm(w io.Writer, question string) bool {
	fmt.Fprint(w, question+" [y/N] ")
	answer, _ := bufio.NewReader(os.Stdin).ReadString('\n') // No answer is a refusal.
	answer = strings.ToLower(strings.TrimSpace(answer))
	return answer == "y" || answer == "yes"
}

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

func (names playerNames) describeTerms(w io.Writer, view *player.View) {
	setup := view.Match.Setup
	fmt.Fprintf(w, "A match of %s, rules version %d\n", setup.Game, setup.RulesVersion)
	if view.Position != nil {
		fmt.Fprintf(w, "  match    %s\n", view.Position.Match())
	}
	names.listParties(w, setup.Context, view.Players(), setup.Referee)
	switch {
	case setup.Referee == nil:
		fmt.Fprintln(w, "  referee  none, so a player can leave the match unfinished")
	case view.Clock > 0:
		fmt.Fprintf(w, "  timeout  %s each time that a seat is awaited\n", shortDuration(view.Clock))
	default:
		fmt.Fprintf(w, "  timeout  %s\n", describeNoticeTerms(view.NoticeTerms()))
	}
	if setup.ActionKey != nil {
		fmt.Fprintf(w, "  key      %s, whose maker could forge secret actions\n", keys.Digest(*setup.ActionKey).Short())
	}
	if len(view.Match.Actions) == 0 {
		options := setup.Options.Clone()
		if err := options.Compact(); err == nil {
			fmt.Fprintf(w, "  options  %s\n", printable(string(options)))
		}
	}
	fmt.Fprintln(w)
}

func describeNoticeTerms(terms player.NoticeTerms) string {
	delivery := "sends to the player who is awaited"
	if terms.Place != "" {
		delivery = "publishes at " + printable(terms.Place)
	}
	return fmt.Sprintf("%s after a notice, which the referee %s", shortDuration(terms.Period), delivery)
}

// shortDuration gives 72h in place of 72h0m0s.
func shortDuration(d time.Duration) string {
	text := strings.Replace(d.String(), "m0s", "m", 1)
	return strings.Replace(text, "h0m", "h", 1)
}
