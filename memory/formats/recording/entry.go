package recording

import (
	"encoding/json"
	"strings"
	"time"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/text/textdelta"
)

// The JSON of the types in this file is part of the stored format.

// Addition is one call of the application, placed in a conversation.
type Addition struct {
	// Follows is how many calls the recording had when this one was placed.
	Follows int `json:"follows"`
	// Resumes is the number, from 1, of a call that the request goes on from, although its answer was not in the conversation.
	// The conversation first becomes that call's Branch. It is 0 for most requests.
	Resumes int `json:"resumes,omitempty"`
	// Keep is how many of the conversation's messages stay. Any after them were taken back, as by an edit.
	Keep int `json:"keep"`
	// Said are the messages that the request is the first to bring.
	Said   []conversation.ChatMessage `json:"said,omitempty"`
	Answer conversation.ChatMessage   `json:"answer"`
	// IsSideCall leaves the conversation as it is. Keep, Said and Answer then make only the call's Branch.
	IsSideCall bool `json:"side_call,omitempty"`
	// ReplacesSideCalls is true if the requests that it takes back were no turns at all.
	ReplacesSideCalls bool `json:"replaces_side_calls,omitempty"`
	// BareInput is set if the request has the last input without the context that it first came with.
	BareInput *BareInput `json:"bare_input,omitempty"`
	// Summary is the number, from 1, of the call whose answer the prompt holds as its summary, or 0.
	Summary int    `json:"summary,omitempty"`
	Prompt  Prompt `json:"-"`
	Details
}

// BareInput is what the user said in the message with an index.
type BareInput struct {
	Index int    `json:"index"`
	Text  string `json:"text"`
}

// Details is what is known of a call besides its messages.
type Details struct {
	// Time is when the request arrived. It is zero in format 3.
	Time    time.Time          `json:"time,omitzero"`
	Model   string             `json:"model"`
	Usage   conversation.Usage `json:"usage,omitzero"`
	Took    time.Duration      `json:"nanoseconds"`
	Retried *memory.Attempt    `json:"retried,omitempty"`
	// Stopped is true if the answer broke off, as when the application hangs up.
	Stopped bool     `json:"stopped,omitempty"`
	Remarks []string `json:"remarks,omitempty"`
	// IsNamed is true if the application said which conversation the call belongs to.
	IsNamed bool `json:"named,omitempty"`
	// User stands for the person whom the application made the call for, if it said.
	User string `json:"user,omitempty"`
	// Digest is the same for a request and its retry.
	Digest string `json:"digest"`
	// HidesHistory is true if the provider gave the model history that the request does not show, or shows only encrypted.
	HidesHistory bool `json:"hides_history,omitempty"`
	// IsCompaction is true if the answer is the provider's own summary of the request.
	IsCompaction bool `json:"compaction,omitempty"`

	// A later request may name these in place of their text.
	ResponseID string `json:"response_id,omitempty"`
	Items      []Item `json:"items,omitempty"`
	// HasInstructions is true if the first message is the request's "instructions", which a chained request does not inherit.
	HasInstructions bool `json:"has_instructions,omitempty"`
}

// Item is a piece of an answer: its text, one of its calls, or neither, as reasoning is.
type Item struct {
	ID     string `json:"id"`
	IsText bool   `json:"is_text,omitempty"`
	CallID string `json:"call_id,omitempty"`
}

// Prompt is a request, with the conversation's messages given by their indexes.
type Prompt struct {
	Stretches []Stretch `json:"stretches"`
	Tools     string    `json:"tools,omitempty"`
	// Only a command's prompt has these, which are as in conversation.SentPrompt.
	At    int                         `json:"at,omitempty"`
	Marks []int                       `json:"marks,omitzero"`
	Calls []conversation.ReportedCall `json:"calls,omitempty"`
}

// Stretch is a memory.Stretch. A text of the application's own has no range.
type Stretch struct {
	From         int                       `json:"from,omitempty"`
	To           int                       `json:"to,omitempty"`
	Text         *conversation.ChatMessage `json:"text,omitempty"`
	HoldsSummary bool                      `json:"holds_summary,omitempty"`
}

// Entry is an addition as a chat's log stores it. Its prompt is a change to the last one of its kind,
// so that what every request repeats is stored once.
type Entry struct {
	Addition
	PromptDelta textdelta.Delta `json:"prompt_delta"`
}

// lineBreaks gives each stretch, and each line of a text, a line of its own, since a delta goes by lines.
// JSON has no line breaks of its own, so removing them all gives it back.
var lineBreaks = strings.NewReplacer(`},{`, "},\n{", `\n`, `\n`+"\n", `"tools":`, "\n"+`"tools":`)

func (p Prompt) asLines() string {
	encoded, _ := json.Marshal(p) // strings and numbers always encode
	return lineBreaks.Replace(string(encoded))
}

func promptFromLines(lines string) (p Prompt, err error) {
	err = json.Unmarshal([]byte(strings.ReplaceAll(lines, "\n", "")), &p)
	return p, err
}
