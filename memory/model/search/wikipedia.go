package search

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"memplay/memory/text/prose"
)

type wikipedia struct{ service }

type wikipediaPage struct {
	Index          int
	Title, Extract string
}

// Search returns the start of each of the best articles.
func (w wikipedia) Search(ctx context.Context, query string) (string, error) {
	answer, err := get[struct {
		Error *struct{ Code string }
		Query struct{ Pages []wikipediaPage }
	}](ctx, w.service, url.Values{
		"action": {"query"}, "format": {"json"}, "formatversion": {"2"},
		"generator": {"search"}, "gsrsearch": {query}, "gsrlimit": {strconv.Itoa(mostResults)},
		"prop": {"extracts"}, "exintro": {"1"}, "explaintext": {"1"}, "exsentences": {"3"},
	})
	if answer.Error != nil {
		return "", fmt.Errorf("%s reported %q", w.name, prose.Excerpt(answer.Error.Code, 60))
	}
	slices.SortFunc(answer.Query.Pages, func(a, b wikipediaPage) int { return a.Index - b.Index })
	var lines []string
	for _, page := range answer.Query.Pages {
		lines = append(lines, page.Title+": "+prose.Excerpt(page.Extract, 600))
	}
	return strings.Join(lines, "\n"), err
}
