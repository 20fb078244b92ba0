package report

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// browser is a headless Chromium that records the page's requests and uncaught exceptions.
type browser struct {
	t   *testing.T
	ctx context.Context
	// mutex guards requestURLs and exceptions.
	mutex                   sync.Mutex
	requestURLs, exceptions []string
}

// startBrowser starts Chromium for the duration of the test, or skips the test if it is not installed.
func startBrowser(t *testing.T) *browser {
	executable, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("chromium is not installed")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(executable),
		chromedp.DisableGPU,
		chromedp.StartTimeout(time.Minute),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	b := &browser{t: t}
	b.ctx, cancel = chromedp.NewContext(ctx, chromedp.WithListener(b.recordEvent))
	t.Cleanup(cancel)
	return b
}

func (b *browser) recordEvent(event any) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	switch event := event.(type) {
	case *network.EventRequestWillBeSent:
		if event.Request.URL != "data:," { // The page's empty favicon.
			b.requestURLs = append(b.requestURLs, event.Request.URL)
		}
	case *runtime.EventExceptionThrown:
		b.exceptions = append(b.exceptions, event.ExceptionDetails.Text)
	}
}

func (b *browser) runActions(actions ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, actions...); err != nil {
		b.t.Fatal(err)
	}
}

// evaluateExpression returns the value of a JavaScript expression, converted to a string.
func (b *browser) evaluateExpression(expression string) string {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+expression+")"))
	if err != nil {
		b.t.Fatal(err)
	}
	return value
}

// checkPageInBrowser checks sorting, tooltips and the mobile layout of newSpecialTextStudy's page at path.
func checkPageInBrowser(t *testing.T, path string) {
	b := startBrowser(t)
	b.runActions(chromedp.EmulateViewport(1200, 800), chromedp.Navigate("file://"+filepath.ToSlash(path)))

	const columnValues = `Array.from(document.querySelector("#accuracy tbody").rows, row => row.cells[1].dataset.value)`
	for _, comparator := range []string{"b - a", "a - b"} {
		b.runActions(chromedp.Click(chromedp.CSS("#accuracy th[scope=col]:nth-child(2) button")))
		actual := b.evaluateExpression(columnValues)
		expected := b.evaluateExpression(columnValues + ".sort((a, b) => " + comparator + ")")
		if actual != expected || len(strings.FieldsFunc(actual, isComma)) != len(specialTexts) {
			t.Errorf("got column values %s, expected %d values in the order %s", actual, len(specialTexts), expected)
		}
	}
	b.runActions(chromedp.Click(chromedp.CSS("#tagset .desktop-only circle")))
	assertContains(t, "tooltip", b.evaluateExpression(`document.getElementById("tooltip").textContent`), "% at ")
	assertContains(t, "heading", b.evaluateExpression(`document.querySelector("h1").textContent`),
		specialTexts[0], specialTexts[6])

	b.runActions(chromedp.EmulateViewport(375, 800))
	for _, condition := range []string{
		`document.documentElement.scrollWidth <= innerWidth`,
		`document.querySelector(".mobile-only").checkVisibility()`,
	} {
		if actual := b.evaluateExpression(condition); actual != "true" {
			t.Errorf("at a viewport width of 375 px, %s is %s, expected true", condition, actual)
		}
	}

	b.mutex.Lock()
	defer b.mutex.Unlock()
	if len(b.requestURLs) != 1 || len(b.exceptions) > 0 {
		t.Errorf("got requests %q and exceptions %q, expected one request and no exceptions",
			b.requestURLs, b.exceptions)
	}
}

func isComma(character rune) bool { return character == ',' }
