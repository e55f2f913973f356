package cost

import (
	"cmp"
	"fmt"
	"slices"

	"memplay/memory"
	"memplay/memory/policy"
	"memplay/memory/text/prose"
)

// Share is a named part of a bill's cost.
type Share struct {
	// Key names it in JSON, and Label for people.
	Key, Label string
	Amount     float64
}

// Breakdown says where a bill's money goes, for people.
type Breakdown struct {
	Total, Floor float64
	// Splits has the bill by kind, by part and, if there are any, by tool.
	Splits []Split
	// Misses has the dearest group first.
	Misses Misses
}

// Split is one way to divide a bill. It leaves out the shares that cost nothing.
type Split struct {
	Heading string
	Shares  []Share
}

// mostTools is how many a breakdown names.
const mostTools = 5

// Breakdown divides an estimate in each way.
func (ps Prices) Breakdown(e Estimate) Breakdown {
	b := Breakdown{Total: ps.Cost(e.Bill), Floor: ps.Cost(e.Bill.Floor()), Misses: ps.dearestFirst(e.Misses)}
	for _, split := range []Split{
		{"By kind", ps.ByKind(e.Bill)}, {"By part", ps.ByPart(e.Bill)},
		{"By tool", firstTools(ps.ByTool(e.Bill), memory.PartResults)}, {"Schemas", firstTools(ps.BySchema(e), memory.PartSchemas)},
	} {
		split.Shares = slices.DeleteFunc(split.Shares, func(s Share) bool { return s.Amount == 0 })
		if len(split.Shares) > 0 {
			b.Splits = append(b.Splits, split)
		}
	}
	return b
}

// Percent is an amount's share of the total.
func (b Breakdown) Percent(amount float64) string {
	if amount < b.Total/200 {
		return "<1%"
	}
	return fmt.Sprintf("%.0f%%", 100*amount/b.Total)
}

// FloorSentence names what no memory policy can touch.
func (b Breakdown) FloorSentence() string {
	const floor = "The floor is %s (%s): no memory policy can remove the instructions and tools, the replies, or calls outside the conversation."
	return fmt.Sprintf(floor, Money(b.Floor), b.Percent(b.Floor))
}

// ByKind splits a bill into fresh, read, written and output.
func (ps Prices) ByKind(b Bill) []Share {
	only := func(wanted ...Kind) float64 {
		part := slices.Clone(b)
		for i, item := range b {
			part[i].Tokens = Tokens{}
			for _, kind := range wanted {
				part[i].Tokens[kind] = item.Tokens[kind]
			}
		}
		return ps.Cost(part)
	}
	return []Share{
		{Key: "fresh", Label: "Fresh input", Amount: only(Fresh)},
		{Key: "read", Label: "Read from the cache", Amount: only(Read)},
		{Key: "written", Label: "Written to the cache", Amount: only(Written, WrittenLong)},
		{Key: "output", Label: "Output", Amount: only(Output)},
	}
}

// ByPart splits a bill by the parts of its prompts, the dearest first.
func (ps Prices) ByPart(b Bill) []Share {
	shares := ps.split(b, func(item Item) string { return string(item.Part) })
	for i, share := range shares {
		shares[i].Label = PartLabel(memory.Part(share.Key))
	}
	return shares
}

// ByTool has what each tool's calls and results cost in the prompts that carried them, the dearest first.
func (ps Prices) ByTool(b Bill) []Share {
	return ps.split(b.Where(func(item Item) bool { return item.Tool != "" }), func(item Item) string { return item.Tool })
}

func (ps Prices) split(b Bill, keyOf func(Item) string) (shares []Share) {
	bills := map[string]Bill{}
	for _, item := range b {
		bills[keyOf(item)] = append(bills[keyOf(item)], item)
	}
	for key, bill := range bills {
		shares = append(shares, Share{Key: key, Label: key, Amount: ps.Cost(bill)})
	}
	return dearestFirst(shares)
}

func dearestFirst(shares []Share) []Share {
	slices.SortFunc(shares, func(a, b Share) int { return cmp.Or(cmp.Compare(b.Amount, a.Amount), cmp.Compare(a.Key, b.Key)) })
	return shares
}

// firstTools sums all but the first few. Each gets the key of a part, since a tool's name is the user's text.
func firstTools(tools []Share, part memory.Part) []Share {
	if len(tools) > mostTools+1 {
		rest := Share{Label: prose.Count(len(tools)-mostTools, "other tool")}
		for _, tool := range tools[mostTools:] {
			rest.Amount += tool.Amount
		}
		tools = append(tools[:mostTools], rest)
	}
	for i := range tools {
		tools[i].Key = string(part)
	}
	return tools
}

var partLabels = map[memory.Part]string{
	memory.PartInstructions: "Instructions",
	memory.PartSchemas:      "Tool schemas",
	memory.PartCalls:        "Tool calls",
	memory.PartResults:      "Tool results",
	memory.PartCleared:      "Cleared results",
	memory.PartSummary:      "Summary",
	memory.PartTools:        "Agent tools",
	memory.PartInline:       "Inline summary request",
	memory.PartSteps:        "Steps of this turn",
	memory.PartAdded:        "Added text",
	memory.PartPending:      "Pending",
	memory.PartWindow:       "Recent window",
	memory.PartInput:        "New message",
	memory.PartFraming:      "Framing",
	Messages:                "Messages",
	Unseen:                  "Not in the file",
	MemoryCalls:             "Memory calls",
	OtherCalls:              "Other calls",
	WholePrompt:             "Prompts",
	OutputPart:              "Output",
}

// PartLabel names a part of a prompt or of a bill.
func PartLabel(part memory.Part) string {
	if layer := policy.LayerOf(part); layer != nil {
		return layer.PartLabel
	}
	return partLabels[part]
}

// JSON is a bill as every report has it. The costs by kind add up to Cost, and so do those by part.
type JSON struct {
	Cost   float64            `json:"estimated_cost"`
	ByKind map[string]float64 `json:"cost_by_kind"`
	ByPart map[string]float64 `json:"cost_by_part"`
	ByTool map[string]float64 `json:"cost_by_tool,omitempty"`
	Floor  float64            `json:"cost_floor"`
	// Uncached is there if nothing shows whether the application marks its prompts.
	Uncached *float64      `json:"cost_without_cache,omitempty"`
	Misses   map[Miss]lost `json:"cache_misses"`
	// PricedAs names the models whose prices were used.
	PricedAs []string `json:"priced_as"`
}

type lost struct {
	Requests int     `json:"requests"`
	Cost     float64 `json:"cost"`
}

// Report writes an estimate out.
func (ps Prices) Report(e Estimate) JSON {
	amounts := func(shares []Share) map[string]float64 {
		byKey := map[string]float64{}
		for _, share := range shares {
			byKey[share.Key] = share.Amount
		}
		return byKey
	}
	out := JSON{
		Cost: ps.Cost(e.Bill), ByKind: amounts(ps.ByKind(e.Bill)), ByPart: amounts(ps.ByPart(e.Bill)), ByTool: amounts(ps.ByTool(e.Bill)),
		Floor: ps.Cost(e.Bill.Floor()), Misses: map[Miss]lost{}, PricedAs: ps.PricedAs(e.Bill),
	}
	if e.AssumesMarks {
		out.Uncached = new(ps.Cost(e.Bill.WithoutCache()))
	}
	for _, group := range e.Misses {
		out.Misses[group.Cause] = lost{Requests: group.Requests, Cost: ps.Cost(group.Waste)}
	}
	return out
}

// PricedAs names the models whose prices a bill takes.
func (ps Prices) PricedAs(b Bill) []string {
	models := []string{}
	for _, spec := range b.Models() {
		if !ps.Has(spec) {
			spec = StandIn
		}
		if !slices.Contains(models, spec) {
			models = append(models, spec)
		}
	}
	return models
}
