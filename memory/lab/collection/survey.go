package collection

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/cost"
	"memplay/memory/formats"
	"memplay/memory/lab"
	"memplay/memory/policy"
	"memplay/memory/text/prose"
)

// Survey is what one reading of a collection has found. Its JSON is part of the stored format.
type Survey struct {
	// Listed has the readable conversations, by position.
	Listed  []Listed  `json:"listed"`
	Skipped []Skipped `json:"skipped,omitempty"`
	// Notices are the first few kinds of thing that were left out of the others, or look wrong in them.
	Notices  []Notice `json:"notices,omitempty"`
	Requests int      `json:"requests"`
	// Formats names those that were read, in the order of their first use.
	Formats   []string `json:"formats"`
	Turns     int      `json:"turns"`
	ToolCalls int      `json:"tool_calls"`
	// HasProbes and HasNeeds are true if any conversation does.
	HasProbes bool `json:"has_probes"`
	HasNeeds  bool `json:"has_needs"`
	// HasCuts is true if any log shows that its application compacted or trimmed the history.
	HasCuts bool `json:"has_cuts,omitempty"`
	// NeedsPassedOver counts the needs of the conversations that have probes of their own.
	NeedsPassedOver int `json:"needs_passed_over"`
	// Longest is the position of the longest conversation with tools or, if none has any, of the longest.
	Longest int `json:"longest"`

	longest *formats.Scenario
	traffic *cost.Traffic
}

// Listed describes a conversation.
type Listed struct {
	Name  string `json:"name"`
	Title string `json:"title"`
}

// Skipped is a conversation that cannot be read.
type Skipped struct {
	Name    string `json:"conversation"`
	Problem string `json:"error"`
}

// Notice is a remark on a conversation, and how many others have one like it.
type Notice struct {
	Name   string `json:"conversation"`
	Text   string `json:"text"`
	Others int    `json:"others"`
}

func (n Notice) String() string {
	if n.Others == 0 {
		return n.Name + ": " + n.Text
	}
	return n.Name + ": " + n.Text + " (There is a notice of this kind for " + prose.Count(n.Others, "other") + ".)"
}

const mostNotices = 30

// numbersAndPlurals are taken out of two notices to tell whether they are of one kind.
var numbersAndPlurals = regexp.MustCompile(`[\d,]+|s\b`)

func (s *Survey) note(name, text string) {
	kind := numbersAndPlurals.ReplaceAllString(text, "")
	isOfKind := func(n Notice) bool { return numbersAndPlurals.ReplaceAllString(n.Text, "") == kind }
	if i := slices.IndexFunc(s.Notices, isOfKind); i >= 0 {
		s.Notices[i].Others++
	} else if len(s.Notices) < mostNotices {
		s.Notices = append(s.Notices, Notice{Name: name, Text: text})
	}
}

func (s *Survey) add(c Conversation) {
	if errors.Is(c.Fault, formats.ErrEmpty) { // no figure is the worse for its absence
		s.note(c.Name, "Nothing is said in it, so it is left out.")
		return
	}
	if errors.Is(c.Fault, errRepeated) || errors.Is(c.Fault, formats.ErrLeftOut) {
		s.note(c.Name, c.Fault.Error())
		return
	}
	if c.Fault != nil {
		s.Skipped = append(s.Skipped, Skipped{Name: c.Name, Problem: c.Fault.Error()})
		return
	}
	for _, text := range c.Notices {
		s.note(c.Name, text)
	}
	if usual := policy.Defaults(); !policy.SameMemory(c.Settings(usual), usual) {
		s.note(c.Name, `Its "settings" for memory are not used, because a collection is replayed under one choice for all.`)
	}
	if hasProbes := len(c.Probes) > 0; hasProbes || !s.HasNeeds {
		needs := len(lab.Needs(c.Transcript, c.Settings(memory.Settings{})))
		s.HasProbes, s.HasNeeds = s.HasProbes || hasProbes, s.HasNeeds || needs > 0
		if hasProbes {
			s.NeedsPassedOver += needs
		}
	}
	s.list(c)
}

// Traffic is nil until there is a readable conversation.
func (s *Survey) Traffic() *cost.Traffic { return s.traffic }

// addToTraffic takes the readable conversations in order.
func addToTraffic(traffic *cost.Traffic, c Conversation, position int) {
	recorded := c.Recorded(memory.Settings{})
	recorded.Position = position
	traffic.Add(recorded)
}

// list counts a readable conversation.
func (s *Survey) list(c Conversation) {
	s.traffic = cmp.Or(s.traffic, &cost.Traffic{})
	addToTraffic(s.traffic, c, len(s.Listed))
	if s.longest == nil || setsRangesBetter(c.Transcript, s.longest.Transcript) {
		s.longest, s.Longest = c.Scenario, len(s.Listed)
	}
	s.Listed = append(s.Listed, Listed{Name: c.Name, Title: c.ShortTitle()})
	s.Requests += c.Transcript.Requests()
	s.HasCuts = s.HasCuts || slices.ContainsFunc(c.Transcript, func(m *conversation.Message) bool { return m.Shortening != nil })
	s.Turns += c.Transcript.Turns()
	s.ToolCalls += c.ToolCalls()
	if !slices.Contains(s.Formats, c.Format) {
		s.Formats = append(s.Formats, c.Format)
	}
}

func setsRangesBetter(t, other conversation.Transcript) bool {
	if t.UsesTools() != other.UsesTools() {
		return t.UsesTools()
	}
	return textSize(t) > textSize(other)
}

func textSize(t conversation.Transcript) (bytes int) {
	for _, m := range t {
		bytes += len(m.Content)
	}
	return bytes
}

// Suited fills a grid's empty lists with ranges that reach as far as the longest conversation. There must be a readable one.
func (c *Collection) Suited(grid lab.Grid, base memory.Settings) lab.Grid {
	return grid.Suited(c.Survey.longest.Transcript, c.SettingsFor(c.Survey.longest, base))
}

// Size is as in "20 conversations, 345 requests".
func (s Survey) Size() string {
	return prose.Count(len(s.Listed), "conversation") + ", " + prose.Count(s.Requests, "request")
}

// Description says what was read, as a scenario's does.
func (s Survey) Description() string {
	return formats.Describe(strings.Join(s.Formats, ", "), s.Turns, s.ToolCalls)
}
