//go:build slow

package browser_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"github.com/turnfold/turnfold/internal/chromiumtest"
)

const (
	// plainHost is a name for loopback at which a page is not a secure context, as on a LAN with no TLS.
	plainHost = chromiumtest.PlainHost
	// patience only keeps a test that has failed from hanging.
	patience     = 5 * time.Minute
	pollInterval = 20 * time.Millisecond
)

// A tab is one page of a headless Chromium. TURNFOLD_CHROMIUM names the program and requires it to work, and
// TURNFOLD_SCREENSHOTS names a folder for pictures of the pages.
type tab struct {
	testing.TB
	ctx context.Context
}

// newProfile starts a Chromium that shares nothing with any other.
func newProfile(t testing.TB) tab {
	ctx := chromiumtest.Start(t, chromedp.WindowSize(1280, 1000))
	return tab{t, ctx}.newTab()
}

// newTab opens another page of the same profile.
func (b tab) newTab() tab {
	ctx, closeTab := chromedp.NewContext(b.ctx)
	b.Cleanup(closeTab)
	opened := tab{b.TB, ctx}
	// Only one tab can be in front, and the others would be slow to take clicks.
	inFront := emulation.SetFocusEmulationEnabledParams{Enabled: true}
	must(chromedp.Call(ctx, emulation.SetFocusEmulationEnabled, inFront))
	return opened
}

func (b tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	check(b, chromedp.Do(b.ctx, steps...))
}

func (b tab) visit(url string) { b.do(chromedp.Navigate(url)) }

// eval returns the value of an expression as text. If that is a promise, it waits for it.
func (b tab) eval(format string, args ...any) string {
	b.Helper()
	expression := "(async () => String(await (" + fmt.Sprintf(format, args...) + ")))()"
	text, err := chromedp.Run(b.ctx, chromedp.Evaluate[string](expression, chromedp.EvalAwaitPromise))
	check(b, err)
	return text
}

// text returns what an element shows, or "" if there is none or it is hidden.
func (b tab) text(selector string) string {
	return b.eval(`[document.querySelector(%q)].map(e => e?.checkVisibility() ? e.textContent : "")`, selector)
}

func (b tab) has(selector string) bool {
	return b.eval("document.querySelector(%q)?.checkVisibility()", selector) == "true"
}

// until returns once a condition holds. It fails at once if the page reports a problem.
func (b tab) until(what string, holds func() bool) {
	b.Helper()
	for start := time.Now(); !holds(); time.Sleep(pollInterval) {
		if b.text("#problem") != "" || time.Since(start) > patience {
			b.screenshot("failure")
			b.Fatalf("the page never came to %s:\n%s", what, b.eval("document.body.innerText"))
		}
	}
}

func (b tab) await(selector string) {
	b.Helper()
	b.until(selector, func() bool { return b.has(selector) })
}

func (b tab) awaitText(selector, want string) {
	b.Helper()
	b.until(want+" in "+selector, func() bool { return strings.Contains(b.text(selector), want) })
}

// click presses the mouse in the middle of an element, once there is one.
func (b tab) click(selector string) {
	b.Helper()
	b.await(selector)
	b.clickAt(selector, "[(e.querySelector('.disc') ?? e).getBoundingClientRect()]"+
		".map(box => ({x: box.x + box.width / 2, y: box.y + box.height / 2}))[0]")
}

// clickField presses the mouse at a point of the picture, in the game's own units.
func (b tab) clickField(x, y int) {
	b.clickAt("#board svg", fmt.Sprintf("new DOMPoint(%d, %d).matrixTransform(e.getScreenCTM())", x, y))
}

// clickAt scrolls to an element e, and presses the mouse at the point that an expression then gives.
func (b tab) clickAt(selector, point string) {
	b.Helper()
	const find = `(e => (e.scrollIntoView({block: "center", behavior: "instant"}), [%s].map(p => p.x + " " + p.y)))` +
		`(document.querySelector(%q))`
	var x, y float64
	must(fmt.Sscan(b.eval(find, point, selector), &x, &y))
	b.do(chromedp.MouseClickXY(x, y))
}

func (b tab) screenshot(moment string) {
	if dir := os.Getenv("TURNFOLD_SCREENSHOTS"); dir != "" {
		name := strings.ReplaceAll(b.Name(), "/", "-") + "-" + moment + ".png"
		check(b, os.WriteFile(filepath.Join(dir, name), must(chromedp.Run(b.ctx, chromedp.FullScreenshot(100))), 0o644))
	}
}
