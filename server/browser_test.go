package server

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/rules/arena"
	"github.com/turnfold/turnfold/rules/wolf"
)

// A browser is one tab of Chromium. TURNFOLD_CHROMIUM names the program and requires
// it to work, and TURNFOLD_SCREENSHOTS names a folder for pictures of the pages.
type browser struct {
	*testing.T
	ctx context.Context
}

func openBrowser(t *testing.T) browser {
	program := os.Getenv("TURNFOLD_CHROMIUM")
	for _, name := range []string{"chromium", "google-chrome"} {
		found, _ := exec.LookPath(name)
		program = cmp.Or(program, found)
	}
	if program == "" {
		t.Skip("there is no chromium on PATH; install it, or name a browser in TURNFOLD_CHROMIUM")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(program),
		chromedp.DisableGPU,
		chromedp.StartTimeout(5*time.Minute),
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
	)
	ctx, closeBrowser := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(func() {
		closeTab()
		closeBrowser()
	})
	return browser{t, ctx}
}

func (b browser) eval(expression string) string {
	return must(chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+expression+")")))
}

func (b browser) click(selector string) { must(chromedp.RunResponse(b.ctx, chromedp.Click(selector))) }

func (b browser) expectText(selector, want string) {
	b.Helper()
	got := b.eval(fmt.Sprintf("document.querySelector(%q)?.innerText", selector))
	if !strings.Contains(got, want) {
		b.Errorf("%s has %q, want %q", selector, got, want)
	}
}

// inspect checks what must hold of every page.
func (b browser) inspect(name string, width int64) {
	b.Helper()
	const resources = "performance.getEntriesByType('resource')"
	for fault, test := range map[string]string{
		"is wider than the screen":  fmt.Sprint("document.documentElement.scrollWidth > ", width),
		"has no style":              "getComputedStyle(document.body).margin != '0px'",
		"has a script or an image":  "document.querySelector('script, img') != null",
		"loads from another origin": resources + ".some(r => new URL(r.name).origin != location.origin)",
	} {
		if b.eval(test) != "false" {
			b.Errorf("at %d pixels, the %s page %s", width, name, fault)
		}
	}
	if dir := os.Getenv("TURNFOLD_SCREENSHOTS"); dir != "" {
		picture := must(chromedp.Run(b.ctx, chromedp.FullScreenshot(100)))
		check(os.WriteFile(filepath.Join(dir, fmt.Sprintf("%s-%d.png", name, width)), picture, 0o644))
	}
}

func TestPagesInABrowser(t *testing.T) {
	skipIfShort(t)
	b := openBrowser(t)
	held, _ := hold()
	s := start(t, nil, t.TempDir(), held)
	terms := cupTerms()
	terms.Roster = append(terms.Roster,
		competition.Entrant{Name: hostileNames[0], Key: stranger.Public()},
		competition.Entrant{Name: hostileNames[2], Key: newKey().Public()},
	)
	must(s.admin.Create(t.Context(), terms))
	s.expect(s.upload(forfeit(seat(stranger, green), 0)), "201")
	s.expect(s.upload(forfeit(seat(red, green), 1)), "201")
	s.expect(s.upload(finalProof()), "201")
	s.expect(s.upload(forfeit(finalSeats(), 0)), "409 dispute")
	s.expect(s.post(finalMatch()), "202")

	long := must(game.Simulation{Game: arena.Game, Seed: 1, Actions: 20}.Play(t.Context(), nil))
	ofWolf := game.Seating{Game: wolf.Game, Players: []action.Signer{red, blue}, Keys: keySet}
	hunt := must(game.NewHotseat(t.Context(), ofWolf, rand.Reader))
	s.expect(s.post(&long.Match), "202")
	s.expect(s.post(&hunt.Match), "202")
	private := strings.Replace(s.url, "://", "://any:"+proverToken+"@", 1) + "/matches/"

	for _, width := range []int64{360, 1280} {
		check(chromedp.Do(b.ctx, chromedp.EmulateViewport(width, 800), chromedp.Navigate(s.url)))
		b.inspect("home", width)
		b.click(".rows a")
		b.expectText("#standings tbody tr", "red")
		b.expectText("#standings", hostileNames[0])
		b.inspect("competition", width)
		b.click("#standings tbody tr:first-child a")
		b.expectText("#opponents", "blue")
		b.inspect("player", width)

		b.click("#results li:first-child a")
		b.expectText("#narration", "blue resigns")
		b.expectText(".notice", "blue wins by resignation")
		archer := "document.querySelector('svg .mark.seat0').getAttribute('transform')"
		b.click("#first")
		before := b.eval(archer)
		b.click("#next")
		b.expectText("#narration", "red moves archer 1 from (300, 130) to (300, 200)")
		b.expectText(".tree [aria-current]", "moves archer 1")
		if after := b.eval(archer); !strings.Contains(before, "300 130") || !strings.Contains(after, "300 200") {
			t.Errorf("the archer went from %s to %s", before, after)
		}
		b.inspect("match", width)
		download := b.eval("document.querySelector('#download').pathname")
		if s.ask("GET "+download, "").body != fileOf(finalProof()) {
			t.Errorf("%s is not the proof", download)
		}

		check(chromedp.Do(b.ctx, chromedp.Navigate(fmt.Sprint(private, long.Position.Match(), "?step=9"))))
		b.expectText(".tree h2", "0 of 20 proved")
		b.inspect("job", width)
		check(chromedp.Do(b.ctx, chromedp.Navigate(fmt.Sprint(private, hunt.Position.Match()))))
		b.expectText("#narration", "The match begins")
		b.inspect("wolf", width)
	}
}
