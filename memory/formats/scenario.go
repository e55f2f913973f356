// Package formats reads conversations from the files that people have, and writes them out again.
package formats

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	json "github.com/go-json-experiment/json/v1"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/cost"
	"memplay/memory/formats/recording"
	"memplay/memory/policy"
	"memplay/memory/text/prose"
)

// Scenario is a recorded conversation, with questions about what memory should keep of it.
type Scenario struct {
	// Format is the name of the one that it was read as.
	Format string
	Title  string
	// Instructions is the system text that opens the file, if there is any.
	Instructions string
	// ToolSchemas is the file's list of tools as compact JSON, if it has one.
	ToolSchemas string
	Transcript  conversation.Transcript
	// Sources gives each message of Transcript its index in the file's own list.
	Sources []int
	Probes  []Probe
	// Edit and Answers come from an exported chat: its summary as written by hand, and what real models wrote for its memory.
	Edit    *memory.Edit
	Answers []Answer
	// Solved is nil unless the file says whether the task was.
	Solved *bool
	// Watched is nil unless every call of the conversation is known. Transcript is then its transcript.
	Watched *recording.Recording
	// Notices say, each in a sentence, what in the file was left out or looks wrong.
	Notices []string

	settings json.RawMessage // checked
	started  moment
	// leavesSettings is true if Settings must change nothing.
	leavesSettings bool
}

// Answer is an entry of the call cache.
type Answer struct {
	Key   string          `json:"key"`
	Value json.RawMessage `json:"value"`
}

// Settings returns base with the file's instructions and tools, and with whatever settings the file names.
// With tools, a preset or usage it stands for what an application sent, so a file that has no instructions gets none from base.
func (s *Scenario) Settings(base memory.Settings) memory.Settings {
	if s.leavesSettings {
		return base
	}
	if s.Instructions != "" || s.Transcript.UsesTools() || base.Preset != "" || s.Transcript.ShowsWhatWasSent() {
		base.Instructions = s.Instructions
	}
	base.ToolSchemas = cmp.Or(s.ToolSchemas, base.ToolSchemas)
	_, _ = policy.ChangeByJSON(&base, s.settings) // absent, or checked when the file was read
	return base
}

// OpeningSettings is Settings, except that a log of real requests opens as it was recorded, unless it has settings of its own.
func (s *Scenario) OpeningSettings(base memory.Settings) memory.Settings {
	if s.settings == nil && !s.leavesSettings && s.Transcript.ShowsWhatWasSent() {
		base = policy.Recorded(base)
	}
	return s.Settings(base)
}

// Recorded is the conversation as a replay bills it. base supplies the instructions and tools that the file lacks.
func (s *Scenario) Recorded(base memory.Settings) cost.Recording {
	own := s.Settings(base)
	r := cost.Recording{Transcript: s.Transcript, Instructions: own.Instructions, ToolSchemas: own.ToolSchemas, Sources: s.Sources}
	if s.Watched != nil {
		r.OtherCalls = s.Watched.OtherCalls()
	}
	return r
}

// NameAfter gives a scenario that has no title the name of its file, which may be empty.
func (s *Scenario) NameAfter(file string) {
	_, name := filepath.Split(file)
	s.Title = cmp.Or(s.Title, strings.TrimSuffix(name, filepath.Ext(name)))
}

// ShortTitle is the start of the title, or else of the first message.
func (s *Scenario) ShortTitle() string {
	title := prose.Excerpt(s.Title, 80)
	for _, m := range s.Transcript[:min(2, len(s.Transcript))] {
		title = cmp.Or(title, prose.Excerpt(m.Content, 80))
	}
	return cmp.Or(title, "Untitled")
}

// WithSettings returns a copy that gives these settings in place of any others.
func (s *Scenario) WithSettings(settings memory.Settings) *Scenario {
	set := *s
	set.settings, _ = json.Marshal(settings) // strings and checked numbers always encode
	set.leavesSettings = false
	return &set
}

// WithoutSettings returns a copy that leaves any settings as they are.
func (s *Scenario) WithoutSettings() *Scenario {
	bare := *s
	bare.Instructions, bare.ToolSchemas, bare.leavesSettings = "", "", true
	return &bare
}

// extras is what a scenario file holds besides its messages.
type extras struct {
	Settings  json.RawMessage   `json:"settings"`
	Probes    []json.RawMessage `json:"probes"`
	Edit      *memory.Edit      `json:"summary_edit"`
	Answers   []Answer          `json:"answers"`
	Tools     json.RawMessage   `json:"tools"`
	Functions json.RawMessage   `json:"functions"` // the older name
	// Other programs may use these names for anything.
	Solved  json.RawMessage `json:"solved"`
	Reward  json.RawMessage `json:"reward"`
	Watched json.RawMessage `json:"watched_calls"`
}

// takeHead reads what may stand beside the messages in a scenario, and in the files that the first release read.
func (b *turnBuilder) takeHead(o object) error {
	var head struct {
		Title, Name, Model looseText
		System             content
		ChatGPTTime        moment `json:"create_time"`
		ClaudeTime         moment `json:"created_at"`
		extras
	}
	if err := decode(o.raw, &head); err != nil {
		return atLine(o.line, err)
	}
	b.title, b.started, b.extras = string(cmp.Or(head.Title, head.Name)), cmp.Or(head.ChatGPTTime, head.ClaudeTime), head.extras
	b.model = string(head.Model)
	return b.instruct(head.System.parts)
}

// solved takes true or false, also as text or as 1 and 0, or else a reward as tau-bench gives it, which is 1 for a task that was solved.
func (x extras) solved() *bool {
	if solved, err := strconv.ParseBool(strings.Trim(string(x.Solved), `"`)); err == nil {
		return &solved
	}
	if reward, err := strconv.ParseFloat(string(x.Reward), 64); err == nil {
		return new(reward >= 0.999)
	}
	return nil
}

// addTo checks each extra. places gives the index in s of each of the file's messages.
func (x extras) addTo(s *Scenario, places []int) error {
	s.Solved = x.solved()
	if x.Watched != nil {
		places = s.takeWatched(x.Watched, places)
	}
	if len(x.Probes) > MaxProbes {
		return memory.LimitError("the file is over the limit of 2,000 probes (tracked facts); remove some")
	}
	for i, raw := range x.Probes {
		probe, err := parseProbe(raw, s.Transcript, places)
		if err != nil {
			return fmt.Errorf("probes[%d]: %w", i, err)
		}
		probe.Evidence = s.withSiblingResults(probe.Evidence)
		s.Probes = append(s.Probes, probe)
	}
	if unsaid := neverSaid(s.Probes, s.Transcript); len(unsaid) > 0 {
		list := prose.Excerpt(strings.Join(unsaid, ", "), 200)
		s.Notices = append(s.Notices, `No message holds these phrases of "forbid", so check their spelling: `+list+".")
	}
	if x.Tools == nil {
		x.Tools = x.Functions
	}
	// The first release read a file whatever these held, so a fault in them refuses nothing.
	if schemas, err := ReadSchemas(x.Tools); err == nil {
		s.ToolSchemas = schemas
	} else {
		s.Notices = append(s.Notices, `Skipped "tools", so no prompt counts them: `+err.Error()+".")
	}
	if x.Settings != nil {
		if err := s.checkSettings(x.Settings); err != nil {
			return fmt.Errorf("settings: %w", err)
		}
	}
	if x.Edit != nil && !fits(*x.Edit, s.Transcript) {
		return memory.InputError("summary_edit does not fit the messages; remove it to import them without it")
	}
	// A summary may come before each request, and another with the notes and the memories after each turn.
	if len(x.Answers) > s.Transcript.Requests()+3*s.Transcript.Turns() || slices.ContainsFunc(x.Answers, Answer.malformed) {
		return memory.InputError("answers is not as an export writes it; remove it to import the messages without it")
	}
	s.settings, s.Edit, s.Answers = x.Settings, x.Edit, x.Answers
	lacksSchemas := x.Tools == nil && s.Transcript.UsesTools() && s.Settings(policy.Defaults()).ToolSchemas == ""
	if lacksSchemas && !s.Transcript.ShowsWhatWasSent() { // or else the usage makes up for them
		s.Notices = append(s.Notices, `It has tool calls but no "tools", so the bill lacks the schemas that every request carried.`)
	}
	return nil
}

// withSiblingResults adds, before each index, those of the results that the file has earlier in the same message.
func (s *Scenario) withSiblingResults(indexes []int) (all []int) {
	for _, last := range indexes {
		first := last
		for first > 0 && s.Transcript[first-1].Role == conversation.Tool && s.Sources[first-1] == s.Sources[last] {
			first--
		}
		for i := first; i <= last; i++ {
			all = append(all, i)
		}
	}
	return all
}

// fits also refuses an edit that would part a call from its results.
func fits(e memory.Edit, t conversation.Transcript) bool {
	inRange := 0 <= e.From && e.From <= e.Covers && 0 <= e.Turn && e.Turn <= t.Turns() && e.Covers <= t.End(e.Turn)
	return inRange && len(e.Text) <= memory.MaxText && (e.Covers == len(t) || t[e.Covers].Role != conversation.Tool)
}

func (a Answer) malformed() bool {
	return len(a.Key)+len(a.Value) > memory.MaxText || json.Unmarshal(a.Value, new(memory.Completion)) != nil
}

// checkSettings only notes an unknown key, because other programs' files have settings of their own.
func (s *Scenario) checkSettings(raw json.RawMessage) error {
	settings := policy.Defaults()
	keys, err := policy.ChangeByJSON(&settings, raw)
	if err := cmp.Or(err, policy.Validate(settings)); err != nil {
		return err
	}
	if len(keys) > 0 {
		unknown := strings.Join(keys, ", ")
		s.Notices = append(s.Notices, "Skipped settings that are unknown here: "+prose.Excerpt(unknown, 200)+".")
	}
	return nil
}

func blank(text string) bool { return strings.TrimSpace(text) == "" }
