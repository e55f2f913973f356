package formats

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/text/prose"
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

// takeoutPrompt is as much of a record as it takes to sort them all and to find the titles' prefix.
type takeoutPrompt struct {
	time       moment
	titleStart string
	record     storedObject
}

const longestPrefix = 60

func loadTakeoutRecord(stored storedObject) (r takeoutRecord, err error) {
	o, err := stored.load()
	if err == nil {
		err = decodeInto(o.item, &r)
	}
	r.Title = strings.Replace(strings.TrimSpace(r.Title), "\u00a0", " ", 1)
	return r, err
}

func readTakeout(records []storedObject, emit readings) error {
	var prompts []takeoutPrompt
	for _, stored := range slices.Backward(records) { // the newest is first
		r, err := loadTakeoutRecord(stored)
		if err != nil {
			return err
		}
		isGeminis := strings.Contains(r.Header, "Gemini") || strings.Contains(r.Header, "Bard")
		if isGeminis && (r.SafeHTMLItem != nil || strings.HasPrefix(r.Title, englishPrefix)) {
			titleStart := strings.Clone(r.Title[:min(len(r.Title), longestPrefix)])
			prompts = append(prompts, takeoutPrompt{time: r.Time, titleStart: titleStart, record: stored})
		}
	}
	if prompts == nil {
		return memory.InputError("this is activity from Google Takeout, but none is a prompt to Gemini; export Gemini Apps under My Activity")
	}
	slices.SortStableFunc(prompts, func(a, b takeoutPrompt) int { return cmp.Compare(a.time, b.time) })
	prefix, others := titlePrefix(prompts), len(records)-len(prompts)
	for len(prompts) > 0 {
		end := 1
		for end < len(prompts) && prompts[end].time-prompts[end-1].time <= longestPause {
			end++
		}
		transcript := prompts[:end]
		if err := emit(func(b *turnBuilder) error { return b.addTakeout(transcript, prefix, others) }); err != nil {
			return err
		}
		prompts = prompts[end:]
	}
	return nil
}

// titlePrefix is the word with which Google opens each title, in the user's language. It is empty if that cannot be told.
func titlePrefix(prompts []takeoutPrompt) string {
	first := prompts[0].titleStart
	allStartWith := func(prefix string) bool {
		return !slices.ContainsFunc(prompts, func(p takeoutPrompt) bool { return !strings.HasPrefix(p.titleStart, prefix) })
	}
	if slices.ContainsFunc(prompts, func(p takeoutPrompt) bool { return strings.HasPrefix(p.titleStart, englishPrefix) }) {
		return englishPrefix
	}
	for _, end := range []string{": ", "：", " "} {
		if before, _, found := strings.Cut(first, end); found && len(prompts) > 1 && allStartWith(before+end) {
			return before + end
		}
	}
	return ""
}

func (b *turnBuilder) addTakeout(prompts []takeoutPrompt, prefix string, otherRecords int) error {
	b.started = prompts[0].time
	for _, prompt := range prompts {
		r, err := loadTakeoutRecord(prompt.record)
		if err != nil {
			return err
		}
		var reply []string
		for _, item := range r.SafeHTMLItem {
			reply = append(reply, textOfHTML(item.HTML))
		}
		if err := b.add(said(conversation.User, strings.TrimPrefix(r.Title, prefix)).at(prompt.time)); err != nil {
			return err
		}
		if text := joinNonBlank("\n\n", reply...); text == "" {
			b.omit(omission{noun: "answer", rest: " without text"})
		} else if err := b.add(said(conversation.Assistant, text).at(prompt.time)); err != nil {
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
