package formats

import (
	"math"
	"strconv"
	"strings"
	"time"

	json "github.com/go-json-experiment/json/v1"
)

// moment is a time as Unix seconds, or 0 if a file gives none that can be read. Reading one never fails.
type moment float64

// latestMoment is in the year 5138. A later one is in other units, or stands for "never".
const latestMoment = 1e11

// timeLayouts are ISO 8601's, with each spelling of the zone. A space may stand for the T.
var timeLayouts = []string{time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05Z07", "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly}

// UnmarshalJSON takes a date in text, a number of seconds or of any thousandth of them, or MongoDB's wrapping of either.
func (m *moment) UnmarshalJSON(data []byte) error {
	var wrapped struct {
		Date   moment `json:"$date"`
		Number moment `json:"$numberLong"`
	}
	if len(data) < 100 && data[0] == '{' && json.Unmarshal(data, &wrapped) == nil {
		*m = max(wrapped.Date, wrapped.Number)
		return nil
	}
	*m = momentOf(strings.Trim(string(data), `"`))
	return nil
}

func momentOf(text string) moment {
	if number, err := strconv.ParseFloat(text, 64); err == nil && number > 0 && number < 1e20 {
		for number > latestMoment {
			number /= 1000
		}
		return moment(number)
	}
	for _, layout := range timeLayouts {
		if t, err := time.Parse(layout, strings.Replace(text, " ", "T", 1)); err == nil {
			return moment(float64(t.UnixMicro()) / 1e6)
		}
	}
	return 0
}

// asTime is zero if the time is not known.
func (m moment) asTime() time.Time {
	if m <= 0 || m > latestMoment {
		return time.Time{}
	}
	return time.UnixMilli(int64(math.Round(float64(m) * 1000))).UTC()
}

// day is empty if the time is not known.
func (m moment) day() string {
	if m <= 0 {
		return ""
	}
	return time.Unix(int64(m), 0).Format(time.DateOnly)
}

// looseText is an id or a name, which some programs write as a number. Anything else is empty, and reading one never fails.
type looseText string

func (t *looseText) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) != nil && '0' <= data[0] && data[0] <= '9' {
		text = string(data)
	}
	*t = looseText(text)
	return nil
}

// looseCount is a count, which a spreadsheet or a data frame may have saved as "120" or 120.0. Anything else is 0, and reading one never fails.
type looseCount int

func (c *looseCount) UnmarshalJSON(data []byte) error {
	if number, err := strconv.ParseFloat(strings.Trim(string(data), `"`), 64); err == nil && math.Abs(number) < 1e15 {
		*c = looseCount(number)
	}
	return nil
}

// looseFlag is true only for JSON's true, and reading one never fails.
type looseFlag bool

func (f *looseFlag) UnmarshalJSON(data []byte) error {
	*f = string(data) == "true"
	return nil
}
