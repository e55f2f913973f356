// Package modeltable holds the prices, sizes and end dates of hosted models. They are a snapshot of litellm's public table,
// which renew.py filters into models.json. LICENSE is that table's.
package modeltable

import (
	_ "embed"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"memplay/memory/text/memo"
)

// Rates are dollars for a million tokens. Cached and Written are 0 if the model has no such price.
type Rates struct {
	Input   float64 `json:"input"`
	Cached  float64 `json:"cached"`
	Written float64 `json:"written"`
	Output  float64 `json:"output"`
}

// Model is one row of the table. A size is in tokens, and is 0 if the table does not give it.
type Model struct {
	Spec   string `json:"spec"`
	Embeds bool   `json:"embeds"`
	Rates  Rates  `json:"rates"`
	// LongRates hold for the whole of a call whose input is above LongAbove.
	LongAbove  int   `json:"long_above"`
	LongRates  Rates `json:"long_rates"`
	Context    int   `json:"context"`
	MostOutput int   `json:"most_output"`
	CacheMin   int   `json:"cache_min"`
	// Ends is the day on which the provider withdraws the model, as 2006-01-02, or is empty.
	Ends string `json:"ends"`
}

// IsLong reports whether a call with so much input pays the LongRates.
func (m Model) IsLong(inputTokens int) bool { return m.LongAbove > 0 && inputTokens > m.LongAbove }

// EndsBy reports whether the model is withdrawn on or before a day.
func (m Model) EndsBy(day time.Time) bool { return m.Ends != "" && m.Ends <= day.Format(time.DateOnly) }

type snapshot struct {
	Source string  `json:"source"`
	Date   string  `json:"date"`
	Models []Model `json:"models"` // sorted by spec
}

//go:embed models.json
var snapshotJSON []byte

var table = sync.OnceValue(func() (s snapshot) {
	if err := json.Unmarshal(snapshotJSON, &s); err != nil {
		panic("the embedded table of models is damaged: " + err.Error())
	}
	return s
})

// Source says where the figures come from, and how old they are.
func Source() string { return "the table of " + table().Source + ", copied on " + table().Date }

// All returns every row, sorted by spec.
func All() []Model { return slices.Clone(table().Models) }

// Of returns the row of a spec such as openai:gpt-6-luna.
func Of(spec string) (m Model, listed bool) {
	if !strings.Contains(spec, ":") {
		return m, false // so that a run on the built-in model never reads the table
	}
	spec = strings.Replace(spec, "vertex:google/", "vertex:", 1)
	rows := table().Models
	i, listed := slices.BinarySearchFunc(rows, spec, func(m Model, spec string) int { return strings.Compare(m.Spec, spec) })
	if !listed {
		return m, false
	}
	return rows[i], true
}

// Find is Of for what a person types, who may use capitals or leave the provider out. The model's maker is then meant.
func Find(name string) (m Model, listed bool) {
	for _, provider := range []string{"", "openai:", "anthropic:", "gemini:", "vertex:", "bedrock:"} {
		if m, listed = Of(provider + strings.ToLower(strings.TrimSpace(name))); listed {
			break
		}
	}
	return m, listed
}

// snapshotSuffix matches what providers and tools put after a model's name: a date, or the size of a context.
var snapshotSuffix = regexp.MustCompile(`(?:[-@]20\d\d-?\d\d-?\d\d|\[\w+\])$`)

// SpecOf returns the listed spec of a model as a log names it, perhaps after a router's name for its maker, or else the name itself.
func SpecOf(logged string) string { return specOf(logged) }

// specOf is remembered, because every call of a recording names its model.
var specOf = memo.Func(64<<10, findSpec)

func findSpec(logged string) string {
	name := logged[strings.LastIndex(logged, "/")+1:]
	undated := snapshotSuffix.ReplaceAllString(name, "")
	for _, spelling := range []string{logged, name, undated, strings.ReplaceAll(undated, ".", "-")} {
		if m, listed := Find(spelling); listed {
			return m.Spec
		}
	}
	return logged
}
