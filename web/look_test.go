package web_test

import (
	"fmt"
	"os"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

func TestBrowserLayoutAndAccessibility(t *testing.T) {
	t.Parallel()
	axe, err := os.ReadFile("testdata/axe-core/axe.min.js")
	must(t, err)
	s := newServer(t)
	s.create(`"limit": 45, "reset_every": 6`, append(facts, facts...)...)
	b := s.open("/chats/c")
	eval[bool](b, string(axe)+"; true")
	audit := func(what string) {
		t.Helper()
		b.idle()
		for _, theme := range []string{"light", "dark"} {
			const script = `(document.documentElement.dataset.theme = %q, axe.run().then(r => r.violations.map(v => v.id + ": " + v.nodes.map(n => n.target).join(", "))))`
			for _, violation := range eval[[]string](b, fmt.Sprintf(script, theme)) {
				t.Errorf("%s, %s: %s", what, theme, violation)
			}
		}
	}

	b.until(`["#composer", "#prompt", "#summary", "#window", "#chart"].every(id =>
		(r => r.height > 30 && r.top >= 0 && r.bottom <= innerHeight && r.right <= innerWidth)(document.querySelector(id).getBoundingClientRect()))`)
	audit("the playground")
	for _, opens := range [][2]string{
		{"#tab-changes", "#prompt-changes"}, {"#tab-tokens", ".chips"}, {"#open-settings", "#settings"},
		{"#open-chats", "#chats li"}, {"#open-bill", ".bill"}, {"#edit-summary", "#summary-input"},
	} {
		b.click(opens[0])
		b.sees(opens[1], "")
		audit(opens[1])
		b.do(chromedp.KeyEvent(kb.Escape))
	}

	for _, layer := range []string{"recall", "entities", "agent"} {
		b.click("#toggle-" + layer)
		b.sees("#toggle-"+layer+`[aria-pressed="true"]`, "")
	}
	b.say("Is the capital of Peru like Braga?")
	audit("every layer")

	b.do(chromedp.EmulateViewport(360, 740))
	b.until(`innerWidth === 360 && document.documentElement.scrollWidth <= 360`)
	b.say("Can I chat on a phone?")
}
