// Package snippet writes settings as a program for LangChain in Python.
package snippet

import (
	_ "embed" // for the template
	"fmt"
	"strconv"
	"strings"
	"text/template"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/policy"
)

//go:embed langchain.py.tmpl
var source string

var python = template.Must(template.New("").Funcs(template.FuncMap{"join": strings.Join}).Parse(source))

// program holds Python expressions. Whatever a user wrote is in them as a quoted string, and never in a comment.
type program struct {
	Label string
	Gaps  []string

	Replier, Summarizer, Embedder []string // keyword arguments
	ReadsKey                      bool

	Classes, Memories   []string
	Summarizes, Recalls bool
	SummaryPrompt       []string // its paragraphs

	Text, History  bool
	System, Prompt string
}

// LangChain returns the program for valid settings.
// A retriever takes so many exchanges, not so many tokens, so it needs the conversation too.
func LangChain(settings memory.Settings, t conversation.Transcript) (string, error) {
	m := policy.New(settings)
	m.Transcript = t
	p := &program{
		Label:      policy.Label(settings),
		Text:       settings.Format == memory.FormatText,
		Summarizes: m.Summarizes(),
		Recalls:    policy.Recalls(m),
	}
	p.addModels(m)
	p.addMemories(m)
	p.addPrompts(m)
	p.Gaps = append(p.Gaps, gaps(m)...)

	var out strings.Builder
	err := python.Execute(&out, p)
	return out.String(), err
}

func (p *program) addMemories(m memory.Memory) {
	s := m.Settings
	shared := `input_key="input"`
	if !p.Text {
		shared += ", return_messages=True"
	}
	add := func(class string, arguments ...string) {
		p.Classes = append(p.Classes, class)
		p.Memories = append(p.Memories, class+"("+strings.Join(arguments, ", ")+")")
	}
	k, limit := fmt.Sprint("k=", s.K), fmt.Sprint("max_token_limit=", s.Limit)
	const summarizing = "llm=summarizer, prompt=summary_prompt"
	switch s.Strategy {
	case "buffer":
		add("ConversationBufferMemory", shared)
	case "window":
		add("ConversationBufferWindowMemory", k, shared)
	case "token", "trim":
		add("ConversationTokenBufferMemory", "llm=llm", limit, shared)
	case "summary", "inline-summary":
		add("ConversationSummaryMemory", summarizing, shared)
	case "summary-buffer", "trim-summary":
		add("ConversationSummaryBufferMemory", summarizing, limit, shared)
	case "entity":
		add("ConversationEntityMemory", "llm=summarizer", fmt.Sprint("k=", max(1, s.K)), shared)
	}
	p.History = len(p.Memories) > 0
	if s.Entities && !policy.StrategyOf(m.Settings).TakesNotes() {
		add("ConversationEntityMemory", `llm=summarizer, chat_history_key="recent", input_key="input"`)
	}
	if p.Recalls {
		add("VectorStoreRetrieverMemory", fmt.Sprintf(`retriever=store.as_retriever(search_kwargs={"k": %d})`, exchangesInBudget(m)),
			`memory_key="recalled", input_key="input", exclude_input_keys=["history", "entities", "recent"]`)
	}
	if len(p.Memories) > 1 {
		p.Classes = append(p.Classes, "CombinedMemory")
	}
}

func exchangesInBudget(m memory.Memory) int {
	return max(1, policy.RecallBudget(m)*m.Transcript.Turns()/max(1, m.SizeFrom(0)))
}

var (
	// In a LangChain template, a doubled brace stands for itself.
	literal       = strings.NewReplacer("{", "{{", "}", "}}")
	summaryBraces = strings.NewReplacer("{summary}", "{summary}", "{new_lines}", "{new_lines}", "{", "{{", "}", "}}")
)

// Go's quoting of valid UTF-8 is Python's too.
func (p *program) addPrompts(m memory.Memory) {
	for paragraph := range strings.SplitAfterSeq(summaryBraces.Replace(policy.SummaryTemplate(m.Settings)), "\n\n") {
		p.SummaryPrompt = append(p.SummaryPrompt, strconv.Quote(paragraph))
	}
	system := literal.Replace(m.Settings.Instructions)
	if policy.TakesNotes(m) {
		system += "\n\nNotes on what has come up:\n{entities}"
	}
	if p.Recalls {
		system += "\n\nEarlier exchanges that may be relevant:\n{recalled}"
	}
	text := "Human: {input}\nAI:"
	if p.History {
		text = "{history}\n" + text
	}
	system = strings.TrimSpace(system)
	if system != "" {
		p.System = strconv.Quote(system)
		text = "System: " + system + "\n" + text
	}
	p.Prompt = strconv.Quote(text)
}
