package cost

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"memplay/memory"
	"memplay/memory/text/memo"
	"memplay/memory/text/tokens"
)

// schemaSizes has tokens by the name of a tool.
type schemaSizes map[string]int

func (s *schemaSizes) add(more schemaSizes, times int) {
	if *s == nil && len(more) > 0 {
		*s = schemaSizes{}
	}
	for tool, tokens := range more {
		(*s)[tool] += times * tokens
	}
}

// sizesOfSchemas takes a JSON list in OpenAI's or Anthropic's shape. Only the ratios are used, so any encoding will do.
var sizesOfSchemas = memo.Func(1<<20, func(list string) schemaSizes {
	var schemas []json.RawMessage
	_ = json.Unmarshal([]byte(list), &schemas) // what is no list names no tool
	sizes := schemaSizes{}
	for _, schema := range schemas {
		var named struct {
			Name, Type string
			Function   struct{ Name string }
		}
		_ = json.Unmarshal(schema, &named) // nor does what is no object
		sizes[cmp.Or(named.Function.Name, named.Name, named.Type, "unnamed")] += tokens.O200K.Count(string(schema))
	}
	return sizes
})

// ToolNames lists the tools of a JSON list of schemas, which may be empty.
func ToolNames(schemas string) []string { return slices.Sorted(maps.Keys(sizesOfSchemas(schemas))) }

// BySchema shares the cost of the schemas among the tools, the dearest first.
func (ps Prices) BySchema(e Estimate) (shares []Share) {
	amount, total := ps.Cost(e.Bill.Where(func(item Item) bool { return item.Part == memory.PartSchemas })), 0
	for _, size := range e.schemas {
		total += size
	}
	for tool, size := range e.schemas {
		shares = append(shares, Share{Key: tool, Label: tool, Amount: amount * float64(size) / float64(total)})
	}
	return dearestFirst(shares)
}
