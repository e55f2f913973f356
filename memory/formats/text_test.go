package formats_test

import (
	"slices"
	"testing"
)

func TestSpeakersInText(t *testing.T) {
	ab := []string{"a", "b"}
	wantReadings(t, "Text or Markdown", map[string]rightReading{
		"headings with pictures": {file: "# Trip\n\n### 🧑 **User**\n\na\n\n---\n\n### 🤖 **Assistant**\n\nb\n", texts: ab},
		"a reply's own headings": {
			file: "## User\na\n## Assistant\n## User guide\n### User\nb", texts: []string{"a", "## User guide\n### User\nb"},
		},
		"labels under headings":    {file: "## Prompt:\nUser: a\n## Response:\nAI: b", texts: []string{"User: a", "AI: b"}},
		"times in another locale":  {file: "[14.05.26, 10:01:02] User: a\n[2026年5月14日 10:02] Assistant: b", texts: ab},
		"a log's first line":       {file: "[10:00] connected\n[10:01] User: a\n[10:02] AI: b", texts: ab, notice: "1 line before"},
		"a config in the question": {file: "User: a\nuser: root\nAssistant: b", texts: []string{"a\nuser: root", "b"}, notice: "line 2"},
		"a config that ends it":    {file: "User: a\nAssistant: b\nuser: root", texts: []string{"a", "b\nuser: root"}, notice: "line 3"},
		"a careless typist":        {file: "User: a\nAssistant: b\nuser: c\nassistant: d", texts: []string{"a", "b", "c", "d"}},
		"a dialogue in tildes": {
			file: "User: a\nAI: b\n~~~\nUser: c\nAI: d\n~~~", texts: []string{"a", "b\n~~~\nUser: c\nAI: d\n~~~"}, notice: "2 labels inside a block",
		},
		"fields above the chat": {file: "Customer: Acme\nModel: gpt-4o\nUser: a\nAssistant: b", texts: ab, notice: "2 lines before"},
		"fields as speakers":    {file: "Customer: a\nAgent: b", texts: ab},
		"fields in a message":   {file: "User: a\nCreated: 2026\nLink: x\nAI: b", texts: []string{"a\nCreated: 2026\nLink: x", "b"}},
		"a model's name, once":  {file: "You: a\nChatGPT: b\nYou: c\nGPT-4o: d\nYou: e", texts: []string{"a", "b", "c", "d", "e", ""}},
		"no colons":             {file: "You said\na\nGemini said\nb", texts: ab},
		"marks in a sentence":   {file: "User: is ``` a fence?\nAI: b\n```\nx\n```", texts: []string{"is ``` a fence?", "b\n```\nx\n```"}},
		"all of it in a fence":  {file: "```\nUser: a\nAI: b\n```\n", texts: ab},
		"an exporter's header": {
			file: "# Trip\n\n**User:** Ana (ana@example.com)  \n**Created:** 5/14/2026 10:00  \n\n" +
				"## Prompt:\na\n\n## Response:\nb\n\n---\nPowered by X",
			texts: ab,
		},
	})
}

func TestSpreadsheets(t *testing.T) {
	ab := []string{"a", "b"}
	wantReadings(t, "CSV", map[string]rightReading{
		"tabs":               {file: "Content\tRole\ns\tSystem\na\tUser\nb\tAssistant\n", texts: ab, instructions: "s"},
		"a separator's line": {file: "sep=;\nrole;content\nuser;a\n;\nassistant;b\n", texts: ab},
		"newest first":       {file: "Time,role,content\n2026-05-14 10:01,ai,b\n2026-05-14 10:00,user,a", texts: ab, notice: "newest first"},
		"labels in a cell":   {file: "role,content\nuser,\"a\nUser: x\"\nassistant,\"\"\"b\"\"\"", texts: []string{"a\nUser: x", `"b"`}},
	})
	if got := conversationsIn(t, "Session ID,role,content\n1,user,a\n2,user,c\n1,ai,b\n2,ai,d\n"); !slices.Equal(got, []string{"a|b", "c|d"}) {
		t.Errorf("got %q", got)
	}
	wantRefusals(t, map[string]string{
		"Title\n\nrole,content\nuser,a, and more\n": "line 4: the row has more cells",
		"role,content\nuser,\"a\nai,b\n":            "line 2: the CSV cannot be read",
		"role,content\nuser,a\nAna,b\n":             `line 3: "role" must be`,
		"role,content\nuser,a\n,b\n":                "line 3: the row has no role",
	})
}
