package lessons

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"memplay/memory"
	"memplay/memory/policy"
	"memplay/memory/text/prose"
)

// condition tests a moment, and says what it found, for a claim that fails.
type condition func(moment) (holds bool, found string)

var (
	aboutText    = regexp.MustCompile(`^(\w+) (has|lacks) (.+)$`)
	aboutSetting = regexp.MustCompile(`^(\w+) is (.+)$`)
	aboutFigures = regexp.MustCompile(`^([\w *.]+?) ?(<=|>=|<|>|=) ?([\w *.]+)$`)
)

// parseCondition reads one of "summary has 14 May", "strategy is token" and "input_tokens > 2 * full_tokens".
func parseCondition(text string) (condition, error) {
	text = strings.Join(strings.Fields(text), " ")
	if m := aboutText.FindStringSubmatch(text); m != nil {
		return textCondition(m[1], m[2] == "has", prose.Fold(unquoted(m[3])))
	}
	if m := aboutSetting.FindStringSubmatch(text); m != nil {
		field := policy.FieldNamed(m[1])
		if field == nil {
			return nil, fmt.Errorf("there is no setting %q", m[1])
		}
		var wanted memory.Settings
		err := field.Set(&wanted, unquoted(m[2]))
		return func(at moment) (bool, string) {
			value := field.Get(at.chat.Settings)
			if value == field.Get(wanted) && at.isOfReply && at.chat.Last() != nil {
				value = field.Get(*at.last().Before.Settings)
			}
			return value == field.Get(wanted), value
		}, err
	}
	if m := aboutFigures.FindStringSubmatch(text); m != nil {
		return comparison(m[1], m[2], m[3])
	}
	return nil, fmt.Errorf(`%q is not a condition such as "summary has 14 May", "strategy is token" or "prompt_tokens < 200"`, text)
}

var aboutReply = regexp.MustCompile(`^\s*(?:reply|prompt|recall|profile|past_chats|input|search)\s+(?:has|lacks)\s`)

// judgesReply reports whether any goal looks at the last reply or at the prompt that it had.
func (c Challenge) judgesReply() bool {
	return slices.ContainsFunc(c.Goals, func(g Goal) bool { return g.Ask == "" && slices.ContainsFunc(g.Checks, aboutReply.MatchString) })
}

var inQuotes = regexp.MustCompile(`^["'“‘„«](.+)["'”’“»]$`)

func unquoted(phrase string) string { return inQuotes.ReplaceAllString(phrase, "$1") }

func textCondition(name string, wanted bool, phrase string) (condition, error) {
	textsOf, known := places[name]
	if !known {
		return nil, fmt.Errorf("%q must be one of %s", name, namesOf(places))
	}
	return func(at moment) (bool, string) {
		texts := textsOf(at)
		held := slices.ContainsFunc(texts, func(text string) bool { return prose.ContainsPhrase(prose.Fold(text), phrase) })
		return held == wanted, strconv.Quote(prose.Excerpt(strings.Join(texts, " "), 300))
	}, nil
}

func comparison(left, operator, right string) (condition, error) {
	a, errA := parseAmount(left)
	b, errB := parseAmount(right)
	return func(at moment) (bool, string) {
		x, y := a(at), b(at)
		relation := []string{"<", "=", ">"}[1+cmp.Compare(x, y)]
		return strings.Contains(operator, relation), fmt.Sprint(x, " ", relation, " ", y)
	}, cmp.Or(errA, errB)
}

// parseAmount reads a number, a figure, or a number times a figure. With before_ in front, a figure is from before the step.
func parseAmount(text string) (func(moment) int, error) {
	if n, err := strconv.Atoi(strings.TrimSpace(text)); err == nil {
		return func(moment) int { return n }, nil
	}
	times, name := 1.0, strings.TrimSpace(text)
	if factor, rest, multiplied := strings.Cut(name, "*"); multiplied {
		if n, err := strconv.ParseFloat(strings.TrimSpace(factor), 64); err == nil {
			times, name = n, strings.TrimSpace(rest)
		}
	}
	name, earlier := strings.CutPrefix(name, "before_")
	figure, known := figures[name]
	if !known {
		return nil, fmt.Errorf("there is no figure %q; they are %s", name, namesOf(figures))
	}
	return func(at moment) int {
		if earlier {
			at.chat = at.before
		}
		return int(times * float64(figure(at)))
	}, nil
}

func namesOf[V any](table map[string]V) string {
	return strings.Join(slices.Sorted(maps.Keys(table)), ", ")
}

var placeholder = regexp.MustCompile(`\{([a-z_]+)\}`)

// fill puts each figure in the place of its name, and leaves anything else in braces as it is.
func (at moment) fill(text string) string {
	return placeholder.ReplaceAllStringFunc(text, func(name string) string {
		amount, err := parseAmount(strings.Trim(name, "{}"))
		if err != nil {
			return name
		}
		return prose.Number(amount(at))
	})
}

// holds evaluates a condition. It must come from a lesson that has been checked, because parse errors are ignored.
func (at moment) holds(text string) (holds bool, found string) {
	test, _ := parseCondition(text)
	return test(at)
}

func (at moment) allHold(texts []string) bool {
	return !slices.ContainsFunc(texts, func(text string) bool {
		holds, _ := at.holds(text)
		return !holds
	})
}
