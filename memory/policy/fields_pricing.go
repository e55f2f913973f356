package policy

import (
	"strconv"

	"memplay/memory"
)

// CacheMarks is a switch that may also be left unset.
var CacheMarks = storedAt(Field{
	Name: "cache_marks", Label: "Cache marks",
	Help:    "Whether your application marks its prompts for Claude's cache; by default as in the recording, else on",
	Control: Switch, Group: CachingGroup, Affects: OnPrice,
	Choices: []Choice{
		{Value: string(memory.MarksAsRecorded), Label: "Automatic"}, {Value: string(memory.MarksOn), Label: "On"}, {Value: string(memory.MarksOff), Label: "Off"},
	},
}, func(s *memory.Settings) *memory.CacheMarks { return &s.CacheMarks }, asText[memory.CacheMarks], func(text string) (memory.CacheMarks, error) {
	if text == "" {
		return memory.MarksAsRecorded, nil
	}
	on, err := parseSwitch(text)
	return memory.CacheMarks(strconv.FormatBool(on)), err
})

// CacheLife is how long a provider keeps a prompt.
var CacheLife = oneOf(Field{
	Name: "cache_life", Label: "Cache life", Group: CachingGroup, Affects: OnPrice,
	Help:    "How long a cached prompt lasts unused; by default as in the recording, else the provider's shortest",
	Choices: []Choice{{Value: "", Label: "Automatic"}, {Value: "5m", Label: "5 minutes"}, {Value: "1h", Label: "1 hour"}},
}, func(s *memory.Settings) *memory.CacheLife { return &s.CacheLife })

var pricingFields = []*Field{
	text(Field{
		Name: "price_as", Label: "Price as", Help: "The listed model whose prices and cache rule stand for the recorded or built-in model's",
		Control: ModelSpec, Group: InToolbar, Affects: OnPrice,
	}, func(s *memory.Settings) *string { return &s.PriceAs }),
	CacheMarks,
	CacheLife,
	whole(Field{
		Name: "cache_min", Label: "Cache minimum", Default: strconv.Itoa(memory.DefaultPricing.CacheMin),
		Help: "The shortest shared prefix, in tokens, that a provider's prompt cache takes; at the defaults, the model's own rule holds",
		Max:  1_000_000, Unit: Tokens, Group: CachingGroup, Affects: OnPrice,
	}, func(s *memory.Settings) *int { return &s.CacheMin }),
	whole(Field{
		Name: "cache_step", Label: "Cache step", Default: strconv.Itoa(memory.DefaultPricing.CacheStep),
		Help: "The steps, in tokens, by which a cached prefix grows beyond the minimum",
		Min:  1, Max: 1_000_000, Unit: Tokens, Group: CachingGroup, Affects: OnPrice,
	}, func(s *memory.Settings) *int { return &s.CacheStep }),
}
