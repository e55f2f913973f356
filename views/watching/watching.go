package watching

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"memplay/memory/chat"
	"memplay/memory/cost"
	"memplay/memory/lab/experiment"
	"memplay/memory/watch"
	"memplay/views/ui"
)

// Watching is the state of the watcher, and the conversations that it has recorded.
type Watching struct {
	Bar ui.Bar
	// Origin is where the browser reaches this server.
	Origin string
	// Upstream is empty if the server is not watching.
	Upstream string
	Activity watch.Activity
	// Conversations has the latest first. CollectionID names them all together.
	Conversations []chat.Head
	CollectionID  string
	TTL           time.Duration
	// Bills has those of the listed conversations by their ids. Only the Watch page needs them.
	Bills  map[string]experiment.RecordedBill
	Prices cost.Prices
	// Version changes whenever a page would.
	Version string
}

// LatestURL leads to the conversation that changed last or, if there is none, to the page that says how to make one.
func (w Watching) LatestURL() string {
	if len(w.Conversations) == 0 {
		return string(ui.InWatching)
	}
	return ui.ChatURL(w.Conversations[0].ID)
}

func (w Watching) pollURL() string {
	query := url.Values{"seen": {w.Version}}
	if len(w.Conversations) == 0 {
		query.Set("empty", "1")
	}
	return string(ui.InWatching) + "?" + query.Encode()
}

// mostListed keeps the page small. The chats menu has them all.
const mostListed = 50

// Listed returns the conversations that the page lists.
func (w Watching) Listed() []chat.Head {
	return w.Conversations[:min(len(w.Conversations), mostListed)]
}

// costOf marks an estimate as one.
func (w Watching) costOf(bill experiment.RecordedBill) string {
	if bill.IsByUsage && len(w.Prices.Unpriced(bill.Bill)) == 0 {
		return cost.Money(w.Prices.Cost(bill.Bill))
	}
	return "est. " + cost.Money(w.Prices.Cost(bill.Bill))
}

// setupLine is what points one kind of client at the watcher.
type setupLine struct{ id, clients, text string }

// setupLines puts first the clients that the upstream is likeliest to be for.
func (w Watching) setupLines() []setupLine {
	forOpenAI, forAnthropic := watch.BaseURLs(w.Origin, w.Upstream)
	openAI := []setupLine{
		{id: "openai", clients: "OpenAI's clients, the Agents SDK, the Vercel AI SDK", text: "export OPENAI_BASE_URL=" + forOpenAI},
		{id: "langchain", clients: "LangChain or LlamaIndex with OpenAI", text: "export OPENAI_API_BASE=" + forOpenAI},
	}
	var anthropic []setupLine
	if forAnthropic != "" {
		anthropic = []setupLine{
			{id: "anthropic", clients: "Anthropic's clients, LangChain with Anthropic", text: "export ANTHROPIC_BASE_URL=" + forAnthropic},
			{id: "vercel", clients: "The Vercel AI SDK with Anthropic", text: "export ANTHROPIC_BASE_URL=" + forOpenAI},
		}
	}
	if strings.Contains(w.Upstream, "anthropic") {
		return append(anthropic, openAI...)
	}
	return append(openAI, anthropic...)
}

func (w Watching) retention() string {
	if w.TTL == 0 {
		return "until you delete them"
	}
	return fmt.Sprint("until you delete them, or they have been idle for ", w.TTL)
}

// Status is what the page of one watched chat says of the watcher. It is the zero value for any other chat.
type Status struct {
	Watching
	// shown is the chat as the page has it.
	shown chat.Head
}

// StatusOf takes the head of the chat that a page shows.
func (w Watching) StatusOf(shown chat.Head) Status {
	return Status{Watching: w, shown: shown}
}

// position is that of the chat among the conversations, or -1 if it is gone.
func (s Status) position() int {
	return slices.IndexFunc(s.Conversations, func(h chat.Head) bool { return h.ID == s.shown.ID })
}

// IsBehind reports whether the chat has changed since the page was drawn.
func (s Status) IsBehind() bool {
	i := s.position()
	return i >= 0 && s.Conversations[i].Revision != s.shown.Revision
}

func (s Status) pollURL() string {
	query := url.Values{"chat": {s.shown.ID}, "revision": {fmt.Sprint(s.shown.Revision)}, "seen": {s.Version}}
	return string(ui.InWatching) + "/status?" + query.Encode()
}

func (s Status) text() string {
	switch {
	case s.position() < 0:
		return "This conversation has been deleted, or has expired."
	case s.Upstream == "":
		return "Recorded from an application. It is not being watched now."
	case s.Activity.Running > 0:
		return "A call is under way…"
	}
	return "Watching. Calls are stored."
}
