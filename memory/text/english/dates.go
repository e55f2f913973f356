package english

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"memplay/memory/text/memo"
)

// DayLayout is how a prompt writes a day.
const DayLayout = "2 Jan 2006"

var (
	relativeDate = regexp.MustCompile(`(?i)\b(?:(?:the )?day (?:after tomorrow|before yesterday)|tomorrow|tmrw?|yesterday|today|tonight|last night|` +
		`(?:next|this|last) (?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|mon|tues?|weds?|thur?s?|fri|week|month|year)|` +
		`in ` + amount + `|` + amount + ` ago)\b`)
	daysAway = map[string]int{
		"day before yesterday": -2, "yesterday": -1, "last night": -1, "today": 0, "tonight": 0, "tomorrow": 1, "tmr": 1, "tmrw": 1, "day after tomorrow": 2,
	}
	numberWords = strings.Fields("a one two three four five six seven eight nine ten eleven twelve")
)

const amount = `(?:\d{1,3}|a|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve) (?:day|week|month|year)s?`

// relativeDatesIn is remembered, because every prompt weighs the same memories again.
var relativeDatesIn = memo.Func(2<<20, func(text string) []string { return relativeDate.FindAllString(text, -1) })

// WithDates adds what each phrase such as "next Friday" meant on the day when the text was written. If that is zero, it adds nothing.
// "Next Friday" is taken to be the first one after that day.
func WithDates(text string, written time.Time) string {
	if written.IsZero() {
		return text
	}
	for _, phrase := range relativeDatesIn(text) {
		text += " [" + phrase + ": " + dateOf(strings.TrimPrefix(strings.ToLower(phrase), "the "), written) + "]"
	}
	return text
}

func dateOf(phrase string, now time.Time) string {
	if days, isKnown := daysAway[phrase]; isKnown {
		return later(now, days, "day")
	}
	words := strings.Fields(phrase)
	switch {
	case words[0] == "in":
		return later(now, numberIn(words[1]), words[2])
	case len(words) == 3:
		return later(now, -numberIn(words[0]), words[1])
	}
	step := map[string]int{"last": -1, "next": 1}[words[0]]
	if slices.Contains([]string{"week", "month", "year"}, words[1]) {
		return later(now, step, words[1])
	}
	day := now.AddDate(0, 0, step)
	for !strings.EqualFold(day.Weekday().String()[:3], words[1][:3]) {
		day = day.AddDate(0, 0, cmp.Or(step, 1))
	}
	return day.Format(DayLayout)
}

func numberIn(word string) int {
	if n, err := strconv.Atoi(word); err == nil {
		return n
	}
	return max(1, slices.Index(numberWords, word))
}

// later is no more exact than its unit.
func later(now time.Time, n int, unit string) string {
	switch strings.TrimSuffix(unit, "s") {
	case "day":
		return now.AddDate(0, 0, n).Format(DayLayout)
	case "week":
		return "around " + now.AddDate(0, 0, 7*n).Format(DayLayout)
	case "month":
		return now.AddDate(0, 0, 1-now.Day()).AddDate(0, n, 0).Format("Jan 2006")
	}
	return strconv.Itoa(now.Year() + n)
}
