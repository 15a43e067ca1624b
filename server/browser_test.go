package server

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/turnfold/turnfold/internal/chromiumtest"
)

// A browser is one tab of Chromium. TURNFOLD_CHROMIUM names the program and requires
// it to work, and TURNFOLD_SCREENSHOTS names a folder for pictures of the pages.
type browser struct {
	*testing.T
	ctx context.Context
}

func openBrowser(t *testing.T) browser {
	ctx, closeTab := chromedp.NewContext(chromiumtest.Start(t))
	t.Cleanup(closeTab)
	return browser{t, ctx}
}

func (b browser) eval(expression string) string {
	return must(chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+expression+")")))
}

func (b browser) click(selector string) { must(chromedp.RunResponse(b.ctx, chromedp.Click(selector))) }

func (b browser) visit(url string) { check(chromedp.Do(b.ctx, chromedp.Navigate(url))) }

// awaitText returns once the page's script has put a text in an element.
func (b browser) awaitText(selector, want string) {
	test := fmt.Sprintf("document.querySelector(%q)?.innerText.includes(%q)", selector, want)
	_, err := chromedp.Run(b.ctx, chromedp.Poll[bool](test, chromedp.WithPollingTimeout(5*time.Minute)))
	if err != nil {
		b.Helper()
		b.Fatalf("%s never had %q: %v\n%s", selector, want, err, b.eval("document.body.innerText"))
	}
}

func (b browser) expectTrue(expression string) {
	b.Helper()
	if b.eval(expression) != "true" {
		b.Errorf("it is not so that %s", expression)
	}
}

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
		"is wider than the screen":         fmt.Sprint("document.documentElement.scrollWidth > ", width),
		"has no style":                     "getComputedStyle(document.body).margin != '0px'",
		"has an image or an inline script": `document.querySelector('img, script:not([src^="/static/"])') != null`,
		"has an id twice": "new Set([...document.querySelectorAll('[id]')].map(e => e.id)).size != " +
			"document.querySelectorAll('[id]').length",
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
