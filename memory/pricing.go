package memory

import (
	"cmp"
	"encoding/json"
	"strconv"
	"time"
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

// DefaultPricing leaves everything to the recording and the model.
var DefaultPricing = Pricing{CacheMin: 1024, CacheStep: 128}

// HasOwnCacheSizes reports whether the minimum and the step hold in place of each model's own.
func (p Pricing) HasOwnCacheSizes() bool {
	return p.CacheMin != DefaultPricing.CacheMin || p.CacheStep != DefaultPricing.CacheStep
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
