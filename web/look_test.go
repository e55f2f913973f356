package web_test

import (
	"fmt"
	"os"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// audit runs axe-core on the page as it is, in both themes.
func (b *tab) audit(what string) {
	b.t.Helper()
	b.idle()
	if !eval[bool](b, `"axe" in window`) {
		axe, err := os.ReadFile("testdata/axe-core/axe.min.js")
		must(b.t, err)
		eval[bool](b, string(axe)+"; true")
	}
	for _, theme := range []string{"light", "dark"} {
		const script = `(document.documentElement.dataset.theme = %q,
			axe.run().then(r => r.violations.map(v => v.id + ": " + v.nodes.map(n => n.target).join(", "))))`
		for _, violation := range eval[[]string](b, fmt.Sprintf(script, theme)) {
			b.t.Errorf("%s, %s: %.600s", what, theme, violation)
		}
	}
}

func (b *tab) fitsAPhone() {
	b.t.Helper()
	b.do(chromedp.EmulateViewport(360, 740))
	b.until(`innerWidth === 360 && document.documentElement.scrollWidth <= 360`)
}

func TestBrowserLabLayoutAndAccessibility(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	s.create(`"limit": 45`, facts...)
	s.submit("POST", "/chats/c/facts", "suggested", "all")
	s.submit("PUT", "/prices", "model", "builtin", "input", "1", "cached", "", "output", "")
	b := s.open("/chats/c")
	b.audit("tracked facts")
	b.follow("#to-compare", "#lanes")
	b.audit("compare")
	for _, opens := range []string{"#open-import", "#open-facts", "#open-prices", "#b-settings", "#c-map .fact-name", "#b-ask", "#b-code"} {
		b.click(opens)
		b.sees("#sheet", "")
		b.audit(opens)
		b.closeSheet()
	}
	b.fitsAPhone()
	b.follow("#to-tune", "#best")
	b.audit("tune")
	b.fitsAPhone()
}

func TestBrowserLayoutAndAccessibility(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	s.create(`"limit": 45, "reset_every": 6`, append(facts, facts...)...)
	b := s.open("/chats/c")
	b.until(`["#composer", "#prompt", "#summary", "#window", "#chart"].every(id =>
		(r => r.height > 30 && r.top >= 0 && r.bottom <= innerHeight && r.right <= innerWidth)(
			document.querySelector(id).getBoundingClientRect()))`)
	b.audit("the playground")
	for _, opens := range [][2]string{
		{"#tab-changes", "#prompt-changes"}, {"#tab-tokens", ".chips"}, {"#open-settings", "#settings"},
		{"#open-chats", "#chats li"}, {"#open-bill", ".bill"}, {"#edit-summary", "#summary-input"},
	} {
		b.click(opens[0])
		b.sees(opens[1], "")
		b.audit(opens[1])
		b.do(chromedp.KeyEvent(kb.Escape))
	}

	for _, layer := range []string{"recall", "entities", "agent"} {
		b.click("#toggle-" + layer)
		b.sees("#toggle-"+layer+`[aria-pressed="true"]`, "")
	}
	b.say("Is the capital of Peru like Braga?")
	b.audit("every layer")

	b.fitsAPhone()
	b.say("Can I chat on a phone?")
}
