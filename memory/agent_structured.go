package memory

import (
	"encoding/json"
	"regexp"
	"strings"

	"memplay/memory/text/jsonvalues"
)

// stepSchema holds a server with structured output to steps that can be read. It has a yes or no in place of the directive's
// Action, because a small model that is made to name an action picks Search every time.
const stepSchema = `{"type":"object","properties":{"thought":{"type":"string"},"needs_search":{"type":"boolean"},` +
	`"search_keywords":{"type":"string"},"final_answer":{"type":"string","description":"Empty if a search is needed"}},` +
	`"required":["thought","needs_search","search_keywords","final_answer"],"additionalProperties":false}`

type structuredStep struct {
	Thought     string `json:"thought"`
	NeedsSearch bool   `json:"needs_search"`
	Keywords    string `json:"search_keywords"`
	Answer      string `json:"final_answer"`
}

// jsonString captures the inside of a string, as far as it has arrived.
const jsonString = `"((?:[^"\\]|\\u[0-9a-fA-F]{4}|\\[^u])*)`

// unfinishedStep matches from the thought on, so that a stream never shows a part of the JSON as the answer.
var unfinishedStep = regexp.MustCompile(`^\{\s*"thought"\s*:\s*` + jsonString +
	`(?:"\s*,\s*"needs_search"\s*:\s*(true|false)\s*,\s*"search_keywords"\s*:\s*` + jsonString +
	`"\s*,\s*"final_answer"\s*:\s*` + jsonString + `)?`)

// readStructuredStep returns the zero value for an output that does not follow stepSchema.
func readStructuredStep(output string) (step structuredStep) {
	if err := json.Unmarshal([]byte(output), &step); err == nil {
		return step
	}
	match := unfinishedStep.FindStringSubmatch(output)
	if match == nil {
		return structuredStep{}
	}
	return structuredStep{
		Thought: jsonvalues.Unescape(match[1]), NeedsSearch: match[2] == "true", Keywords: jsonvalues.Unescape(match[3]), Answer: jsonvalues.Unescape(match[4]),
	}
}

// stepAsLines rewrites an output that follows stepSchema, even an unfinished one, as the lines that the directive asks for.
// So later prompts show the agent one format, whichever its server gave it. Any other output is returned as it is.
func stepAsLines(output string, maySearch bool) string {
	step := readStructuredStep(output)
	// A label in the thought must not be taken for the step's own.
	thought := "Thought: " + oneLine(finalLabel.ReplaceAllString(step.Thought, ""))
	switch {
	case step == structuredStep{}:
		return output
	case step.NeedsSearch && step.Keywords != "" && (maySearch || step.Answer == ""):
		return thought + "\nAction: " + searchTool + "\nAction Input: " + oneLine(step.Keywords)
	case step.Answer != "":
		return thought + "\nFinal Answer: " + step.Answer
	}
	return thought
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
