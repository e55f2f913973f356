// Package function writes a policy for tool results as one function that needs no library but a tokeniser.
package function

import (
	"embed"
	"encoding/json"
	"slices"
	"strings"
	"text/template"
	"time"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/policy"
)

// Language names a template.
type Language string

// The languages in which a function can be written.
const (
	Python     Language = "python"
	TypeScript Language = "typescript"
)

// API is the shape of the messages that a function takes and returns.
type API string

// Anthropic's messages get their cache marks too.
const (
	OpenAI    API = "openai"
	Anthropic API = "anthropic"
)

// Lacks lists the settings in use that no function can express.
func Lacks(s memory.Settings) (fields []*policy.Field) {
	if !slices.Contains([]string{policy.FullHistoryName, policy.RecordedCutsName, policy.CompactName}, s.Strategy) {
		fields = append(fields, policy.StrategyField)
	}
	for _, layer := range policy.LayersInUse(policy.New(s)) {
		if !layer.BuiltInto(&s) {
			fields = append(fields, layer.Switch)
		}
	}
	if s.Counting != memory.CountChat {
		fields = append(fields, policy.FieldNamed("counting"))
	}
	if s.Format != memory.FormatChat {
		fields = append(fields, policy.FieldNamed("format"))
	}
	return fields
}

// Write takes valid settings of which Lacks lists none. The conversation, which may be empty, shows how long the provider's cache lasts.
func Write(settings memory.Settings, t conversation.Transcript, language Language, api API) (string, error) {
	s := policy.New(settings).Settings
	life := policy.CacheLifeAfter(s, t)
	if api == Anthropic && life != time.Hour {
		life = 5 * time.Minute
	}
	src := source{
		Settings: s, Label: policy.Label(settings), Anthropic: api == Anthropic,
		CacheSeconds: int(life.Seconds()), ForAnHour: life == time.Hour,
		Placeholder: literal(policy.Placeholder), SummaryLabel: literal(policy.SummaryMessageLabel),
		CompactionPrompt: literal(policy.CompactionPrompt(s)), Spared: literal(s.SparedTools()),
	}
	if policy.ResultCap.Number(s) > 0 {
		src.Cap, src.CapEach = policy.CapSizes(s)
	}
	var code strings.Builder
	err := templates.ExecuteTemplate(&code, string(language)+".tmpl", src)
	return code.String(), err
}

// literal is JSON, which both languages read. It is the only form in which a user's text enters the code, apart from a label on one line.
func literal[T string | []string](value T) string {
	text, _ := json.Marshal(value) // texts always encode
	return string(text)
}

//go:embed templates
var files embed.FS

var templates = template.Must(template.ParseFS(files, "templates/*"))

// source is what a template is given. Its methods say which parts of the function the settings need.
type source struct {
	*memory.Settings
	Label                                               string
	Anthropic, ForAnHour                                bool
	CacheSeconds, Cap, CapEach                          int
	Placeholder, SummaryLabel, CompactionPrompt, Spared string
}

func (s source) Reforms() bool  { return policy.Results.Get(*s.Settings) != policy.ResultsAsIs }
func (s source) Tables() bool   { return policy.Results.Get(*s.Settings) == policy.ResultsTable }
func (s source) Previews() bool { return s.Clear == memory.ClearToPreview }
func (s source) ByTurns() bool  { return s.Clears() && s.ClearBy == memory.ClearByTurns }
func (s source) WhenCold() bool { return s.Clears() && s.ClearWhen == memory.ClearCold }
func (s source) Spares() bool   { return len(s.SparedTools()) > 0 && (s.Clears() || s.Cap > 0) }
func (s source) Compacts() bool {
	return s.Strategy == policy.CompactName && s.Trigger.Set && s.Keep.Set
}
func (s source) Rewrites() bool      { return s.Reforms() || s.Cap > 0 || s.Clears() }
func (s source) ReadsMessages() bool { return s.Rewrites() || s.Compacts() }
func (s source) NamesTools() bool    { return s.Spares() || s.Previews() }
func (s source) HasState() bool      { return s.ClearsInBatches() || s.Compacts() }
func (s source) Sizes() bool         { return s.Compacts() || s.Clears() && s.ClearTrigger+s.ClearBatch > 0 }
func (s source) Counts() bool        { return s.Sizes() || s.Cap > 0 }
