package web_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// tab is a page in headless Chromium. Its methods fail the test on an error, and so does an error on its console.
type tab struct {
	t     *testing.T
	ctx   context.Context
	close func()
	// longWait replaces the usual time limit of a wait, for a real model.
	longWait time.Duration
}

var (
	errNoChromium = errors.New("no Chromium was found; install it, or name it in MEMPLAY_TEST_CHROMIUM")
	stopChromium  = func() {}
)

// chromium starts the one browser that all tests share.
var chromium = sync.OnceValues(func() (context.Context, error) {
	for _, name := range []string{os.Getenv("MEMPLAY_TEST_CHROMIUM"), "chromium", "chromium-browser", "google-chrome"} {
		path, err := exec.LookPath(name)
		if err != nil {
			continue
		}
		options := slices.Concat(chromedp.DefaultExecAllocatorOptions[:], []chromedp.ExecAllocatorOption{
			chromedp.ExecPath(path), chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true),
			chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"), chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		})
		allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
		stopChromium = stop
		browser, _ := chromedp.NewContext(allocator) // it ends with its allocator
		return browser, chromedp.Do(browser)
	}
	return nil, errNoChromium
})

func TestMain(m *testing.M) {
	defer func() { stopChromium() }()
	m.Run()
}

// open shows a page with cookies and storage of its own.
func (s *server) open(path string) *tab {
	t := s.t
	t.Helper()
	browser, err := chromium()
	if errors.Is(err, errNoChromium) {
		t.Skip(err)
	}
	must(t, err)
	ctx, cancel := context.WithTimeout(browser, 10*time.Minute)
	t.Cleanup(cancel)
	return openTab(ctx, t, "http://"+s.addr+path, chromedp.WithNewBrowserContext())
}

// secondTab opens the page that b shows, in the same browser.
func (b *tab) secondTab() *tab {
	b.t.Helper()
	return openTab(b.ctx, b.t, eval[string](b, "location.href"))
}

func openTab(browser context.Context, t *testing.T, url string, options ...chromedp.ContextOption) *tab {
	t.Helper()
	ctx, closeTab := chromedp.NewContext(browser, options...)
	var listening sync.WaitGroup
	console := chromedp.Console(ctx)
	listening.Go(func() {
		for message, err := range console {
			// Refused and failed requests are part of some tests, and are logged by the browser and by htmx.
			if err == nil && message.Source != "network" && !strings.HasPrefix(message.Text, "htmx: htmx:") {
				t.Errorf("console: %s", message)
			}
		}
	})
	t.Cleanup(func() { closeTab(); listening.Wait() })

	b := &tab{t: t, ctx: ctx, close: closeTab}
	b.do(chromedp.EmulateViewport(1280, 720))
	b.visit(url)
	return b
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	must(b.t, chromedp.Do(b.ctx, steps...))
}

func (b *tab) visit(url string) {
	b.t.Helper()
	b.do(chromedp.Navigate(url))
	b.ready()
}

// ready waits for htmx, and answers yes to every question from then on.
func (b *tab) ready() {
	b.t.Helper()
	b.until(
		`document.readyState === "complete" && !document.querySelector("#new-chat:not([data-htmx-powered])") && (window.confirm = () => true)`,
	)
}

func eval[T any](b *tab, script string) T {
	b.t.Helper()
	result, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](script, chromedp.EvalAwaitPromise))
	must(b.t, err)
	return result
}

// until waits for a JavaScript condition, across any navigation.
func (b *tab) until(condition string) {
	b.t.Helper()
	for deadline := time.Now().Add(cmp.Or(b.longWait, 30*time.Second)); time.Now().Before(deadline); time.Sleep(15 * time.Millisecond) {
		if met, _ := chromedp.Run(b.ctx, chromedp.Evaluate[bool]("Boolean("+condition+")")); met {
			return
		}
	}
	b.t.Fatalf("still not true: %s\nThe page says:\n%s", condition, eval[string](b, "document.body.innerText"))
}

// sees waits until a visible element that matches the selector holds the text.
func (b *tab) sees(selector, text string) {
	b.t.Helper()
	b.until(
		fmt.Sprintf(
			`[...document.querySelectorAll(%q)].some(e => e.checkVisibility() &&
				(e.matches("input, textarea, select") ? e.value : e.textContent).includes(%q))`,
			selector,
			text,
		),
	)
}

func (b *tab) lacks(selector string) {
	b.t.Helper()
	b.until(fmt.Sprintf(`![...document.querySelectorAll(%q)].some(e => e.checkVisibility())`, selector))
}

func (b *tab) click(selector string) {
	b.t.Helper()
	b.sees(selector, "")
	b.do(chromedp.Click(chromedp.CSS(selector)))
}

func (b *tab) doubleClick(selector string) {
	b.t.Helper()
	b.sees(selector, "")
	const centre = `(r => ({X: r.left + r.width / 2, Y: r.top + r.height / 2}))(document.querySelector(%q).getBoundingClientRect())`
	at := eval[struct{ X, Y float64 }](b, fmt.Sprintf(centre, selector))
	b.do(chromedp.MouseClickXY(at.X, at.Y), chromedp.MouseClickXY(at.X, at.Y, chromedp.ClickCount(2)))
}

// holds waits until the message box has the text and no other. chromedp types a line break even where the page prevents it.
func (b *tab) holds(text string) {
	b.t.Helper()
	b.until(fmt.Sprintf(`document.querySelector("#input").value.trim() === %q`, text))
}

func (b *tab) reload() {
	b.t.Helper()
	b.do(chromedp.Reload())
	b.ready()
}

// fill replaces a field's text by typing.
func (b *tab) fill(selector, keys string) {
	b.t.Helper()
	b.sees(selector, "")
	b.until(fmt.Sprintf(`(e => (e.focus(), e.select(), true))(document.querySelector(%q))`, selector))
	b.do(chromedp.KeyEvent(keys))
}

func (b *tab) choose(selector, value string) {
	b.t.Helper()
	b.until(
		fmt.Sprintf(`(e => (e.value = %q, e.dispatchEvent(new Event("change", {bubbles: true}))))(document.querySelector(%q))`, value, selector),
	)
}

// say sends a message and waits for its turn to end.
func (b *tab) say(text string) {
	b.t.Helper()
	turn := eval[int](b, `+document.querySelector("[data-turn]").dataset.turn`) + 1
	b.fill("#input", text+kb.Enter)
	b.sees(fmt.Sprintf("#message-%d", 2*turn), "")
	b.idle()
}

func (b *tab) idle() {
	b.t.Helper()
	b.until(`!document.querySelector("#stop, .htmx-request:not([data-poll])")`)
}

// follow clicks something that leads to another page, and waits for that page to show the selector.
func (b *tab) follow(selector, arrival string) {
	b.t.Helper()
	b.until(`window.leaving = true`)
	b.click(selector)
	b.until(`!window.leaving`)
	b.ready()
	b.sees(arrival, "")
}

func (b *tab) upload(paths ...string) {
	const selector = "#import-file"
	b.t.Helper()
	for i := range paths {
		var err error
		paths[i], err = filepath.Abs(paths[i])
		must(b.t, err)
	}
	b.sees(selector, "")
	b.do(chromedp.SetUploadFiles(chromedp.CSS(selector), paths))
}

func (b *tab) closeSheet() {
	b.t.Helper()
	b.click("#sheet .panel-head [data-close]")
	b.lacks("#sheet")
}
