// Package chromiumtest starts a headless Chromium for a test. Call [Start].
package chromiumtest

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

// PlainHost is another name for the loopback address, under which a page is no secure context.
const PlainHost = "plain.test"

const startTimeout = 5 * time.Minute

// Start returns the context of a Chromium with a profile of its own, which can reach only the
// loopback address and is closed with the test. If there is no Chromium it skips the test,
// unless TURNFOLD_CHROMIUM names one.
func Start(t testing.TB, more ...chromedp.ExecAllocatorOption) context.Context {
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
		chromedp.StartTimeout(startTimeout),
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP "+PlainHost+" 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
	)
	ctx, closeBrowser := chromedp.NewExecAllocator(context.Background(), append(options, more...)...)
	t.Cleanup(closeBrowser)
	return ctx
}
