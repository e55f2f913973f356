package search

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"memplay/memory/text/prose"
)

type serpAPI struct {
	service
	key string
}

// serpResult is any of the blocks of a result page, whose fields are all optional.
type serpResult struct {
	Title, Result, Answer, Snippet, Description string
	// The box about the weather has only these.
	Location, Weather, Temperature, Unit string
}

func (r serpResult) line() string {
	text := cmp.Or(r.Result, r.Answer, r.Snippet, r.Description)
	if r.Weather != "" {
		r.Title, text = r.Location, r.Weather+", "+r.Temperature+" "+r.Unit
	}
	if text == "" {
		return ""
	}
	return strings.TrimPrefix(r.Title+": ", ": ") + prose.Excerpt(text, 600)
}

// serpResults is one block, or a list of them. A block of a shape that we do not know counts as empty.
type serpResults []serpResult

func (r *serpResults) UnmarshalJSON(data []byte) error {
	if data[0] == '{' {
		data = slices.Concat([]byte("["), data, []byte("]"))
	}
	_ = json.Unmarshal(data, (*[]serpResult)(r))
	return nil
}

// Search returns Google's direct answer, if it has one, and then its best snippets.
func (s serpAPI) Search(ctx context.Context, query string) (string, error) {
	answer, err := get[struct {
		Error     string
		Metadata  struct{ Status string } `json:"search_metadata"`
		Box       serpResults             `json:"answer_box"`
		Boxes     serpResults             `json:"answer_box_list"`
		Knowledge serpResults             `json:"knowledge_graph"`
		Organic   serpResults             `json:"organic_results"`
	}](ctx, s.service, url.Values{"engine": {"google"}, "q": {query}, "api_key": {s.key}, "output": {"json"}})
	// A search that finds nothing also sets the error.
	if answer.Error != "" && answer.Metadata.Status != "Success" {
		reason := prose.Excerpt(strings.ReplaceAll(answer.Error, s.key, "[hidden]"), 200)
		return "", fmt.Errorf("%w: %s", cmp.Or(err, errors.New("SerpAPI reported")), reason)
	}
	var lines []string
	for _, r := range slices.Concat(answer.Box, answer.Boxes, answer.Knowledge, answer.Organic) {
		if line := r.line(); line != "" && len(lines) < mostResults {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n"), err
}
