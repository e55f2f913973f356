package memory

import (
	"cmp"
	"encoding/json"
	"strconv"
	"time"

	"memplay/memory/text/prose"
)

// Pricing is the settings that change no prompt, and only what it is taken to cost.
type Pricing struct {
	// PriceAs is the spec of the listed model whose prices and cache rule stand for those of recorded replies
	// and of the built-in model, or is empty.
	PriceAs    string     `json:"price_as,omitempty"`
	CacheMarks CacheMarks `json:"cache_marks,omitempty"`
	CacheLife  CacheLife  `json:"cache_life,omitempty"`
	CacheMin   int        `json:"cache_min"`
	CacheStep  int        `json:"cache_step"`
}

var defaultPricing = Pricing{CacheMin: 1024, CacheStep: 128}

// HasOwnCacheSizes reports whether the minimum and the step hold in place of each model's own.
func (p Pricing) HasOwnCacheSizes() bool {
	return p.CacheMin != defaultPricing.CacheMin || p.CacheStep != defaultPricing.CacheStep
}

// PricedAs returns the model whose price a call to spec takes.
func (p Pricing) PricedAs(spec string) string {
	if spec == Builtin {
		return cmp.Or(p.PriceAs, spec)
	}
	return spec
}

// CacheMarks says whether an application marks its prompts for a provider that caches nothing else. In JSON it is true or false.
type CacheMarks string

// With MarksAsRecorded the recording's usage decides, and without any the marks are taken to be there.
const (
	MarksAsRecorded CacheMarks = ""
	MarksOn         CacheMarks = "true"
	MarksOff        CacheMarks = "false"
)

// MarshalJSON writes true, false or null.
func (m CacheMarks) MarshalJSON() ([]byte, error) { return []byte(cmp.Or(m, "null")), nil }

// UnmarshalJSON reads what MarshalJSON writes.
func (m *CacheMarks) UnmarshalJSON(data []byte) error {
	var on *bool
	if json.Unmarshal(data, &on) != nil {
		return InputError(`"cache_marks" must be true, false or null`)
	}
	*m = MarksAsRecorded
	if on != nil {
		*m = CacheMarks(strconv.FormatBool(*on))
	}
	return nil
}

// CacheLife is how long a provider keeps a prompt that is not used. If it is empty, the recording or the provider decides.
type CacheLife string

// Duration is 0 if the life is empty.
func (l CacheLife) Duration() time.Duration {
	life, _ := time.ParseDuration(string(l)) // only the empty choice fails
	return life
}

var pricingFields = []Field{
	describe("price_as", "Price as", OnPrice, "The listed model whose prices and cache rule stand for the recorded or built-in model's").
		text(ModelSpec, func(s *Settings) *string { return &s.PriceAs }),
	cacheMarksField(),
	oneOf(describe("cache_life", "Cache life", OnPrice,
		"How long a cached prompt lasts unused; by default as in the recording, else the provider's shortest"),
		func(s *Settings) *CacheLife { return &s.CacheLife },
		Choice{Value: "", Label: "Automatic"}, Choice{Value: "5m", Label: "5 minutes"}, Choice{Value: "1h", Label: "1 hour"}),
	describe("cache_min", "Cache minimum", OnPrice,
		"The shortest shared prefix, in tokens, that a provider's prompt cache takes; at the defaults, the model's own rule holds").
		whole(0, 1_000_000, func(s *Settings) *int { return &s.CacheMin }),
	describe("cache_step", "Cache step", OnPrice, "The steps, in tokens, by which a cached prefix grows beyond the minimum").
		whole(1, 1_000_000, func(s *Settings) *int { return &s.CacheStep }),
}

// cacheMarksField is a switch that may also be left unset.
func cacheMarksField() Field {
	f := oneOf(describe("cache_marks", "Cache marks", OnPrice,
		"Whether your application marks its prompts for Claude's cache; by default as in the recording, else on"),
		func(s *Settings) *CacheMarks { return &s.CacheMarks },
		Choice{Value: string(MarksAsRecorded), Label: "Automatic"},
		Choice{Value: string(MarksOn), Label: "On"}, Choice{Value: string(MarksOff), Label: "Off"})
	f.Control = Switch
	f.set = func(s *Settings, text string) error {
		switch on, err := strconv.ParseBool(text); {
		case text == "":
			s.CacheMarks = MarksAsRecorded
		case err != nil:
			return Invalid("must be true or false, not %q", prose.Excerpt(text, 40))
		default:
			s.CacheMarks = CacheMarks(strconv.FormatBool(on))
		}
		return nil
	}
	return f
}
