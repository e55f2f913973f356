package transcript

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"memplay/memory"
	"memplay/memory/prose"
)

var geminiTakeout = Format{
	Name:   "Gemini Takeout",
	Source: "Google Takeout, My Activity, Gemini Apps, with the format set to JSON. Import the .zip or its `MyActivity.json`",
	Kept:   "Prompts and replies, as text. The file names no threads, so a pause of over 30 minutes starts a conversation",
	logs:   func(o object) bool { return o.has("header", "title", "time") }, readLog: readTakeout,
}

// longestPause is in seconds.
const longestPause = 30 * 60

type takeoutRecord struct {
	Header, Title string
	Time          moment
	SafeHTMLItem  []struct{ HTML string }
}

const englishPrefix = "Prompted "

func readTakeout(records []object, emit readings) error {
	var prompts []takeoutRecord
	for _, o := range slices.Backward(records) { // the newest is first
		var r takeoutRecord
		if err := decodeInto(o.item, &r); err != nil {
			return err
		}
		r.Title = strings.Replace(strings.TrimSpace(r.Title), "\u00a0", " ", 1)
		isGeminis := strings.Contains(r.Header, "Gemini") || strings.Contains(r.Header, "Bard")
		if isGeminis && (r.SafeHTMLItem != nil || strings.HasPrefix(r.Title, englishPrefix)) {
			prompts = append(prompts, r)
		}
	}
	if prompts == nil {
		return memory.InputError("this is activity from Google Takeout, but none is a prompt to Gemini; export Gemini Apps under My Activity")
	}
	slices.SortStableFunc(prompts, func(a, b takeoutRecord) int { return cmp.Compare(a.Time, b.Time) })
	prefix, others := titlePrefix(prompts), len(records)-len(prompts)
	for len(prompts) > 0 {
		end := 1
		for end < len(prompts) && prompts[end].Time-prompts[end-1].Time <= longestPause {
			end++
		}
		conversation := prompts[:end]
		if err := emit(func(b *turnBuilder) error { return b.addTakeout(conversation, prefix, others) }); err != nil {
			return err
		}
		prompts = prompts[end:]
	}
	return nil
}

// titlePrefix is the word with which Google opens each title, in the user's language. It is empty if that cannot be told.
func titlePrefix(prompts []takeoutRecord) string {
	first := prompts[0].Title
	allStartWith := func(prefix string) bool {
		return !slices.ContainsFunc(prompts, func(r takeoutRecord) bool { return !strings.HasPrefix(r.Title, prefix) })
	}
	if slices.ContainsFunc(prompts, func(r takeoutRecord) bool { return strings.HasPrefix(r.Title, englishPrefix) }) {
		return englishPrefix
	}
	for _, end := range []string{": ", "：", " "} {
		if before, _, found := strings.Cut(first, end); found && len(prompts) > 1 && len(before) < 60 && allStartWith(before+end) {
			return before + end
		}
	}
	return ""
}

func (b *turnBuilder) addTakeout(prompts []takeoutRecord, prefix string, otherRecords int) error {
	b.started = prompts[0].Time
	for _, r := range prompts {
		var reply []string
		for _, item := range r.SafeHTMLItem {
			reply = append(reply, textOfHTML(item.HTML))
		}
		if err := b.add(said(memory.User, strings.TrimPrefix(r.Title, prefix))); err != nil {
			return err
		}
		if text := join("\n\n", reply...); text == "" {
			b.omit(omission{noun: "answer", rest: " without text"})
		} else if err := b.add(said(memory.Assistant, text)); err != nil {
			return err
		}
	}
	if otherRecords > 0 {
		b.notices = append(b.notices, "Skipped "+prose.Count(otherRecords, "record")+" of other activity in the whole file.")
	}
	if prefix == "" {
		b.notices = append(b.notices, `Each prompt may still start with Google's word for "Prompted", which could not be told from its text.`)
	} else if prefix != englishPrefix {
		b.notices = append(b.notices, fmt.Sprintf(`Took %q, which opens every title, for Google's word for "Prompted".`, prefix))
	}
	return nil
}
