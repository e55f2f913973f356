package formats

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	json "github.com/go-json-experiment/json/v1"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/text/prose"
)

var loCoMo = Format{
	Name:   "LoCoMo",
	Source: "Its `locomo10.json`",
	Kept: "Every session in order, with its date and any captions. `speaker_a` is the user. Each question that has an answer and " +
		"evidence becomes a probe of that evidence",
	holds: func(o object) bool { return hasMember(o, "conversation", "speaker_a") }, read: single(readLoCoMo),
}

type loCoMoLine struct {
	Speaker, Text string
	ID            string    `json:"dia_id"`
	Caption       looseText `json:"blip_caption"`
}

type loCoMoQuestion struct {
	Question string
	Answer   json.RawMessage
	Evidence []looseText
	Category looseText
}

func readLoCoMo(o object, b *turnBuilder) error {
	var sample struct {
		ID           looseText `json:"sample_id"`
		Conversation map[string]json.RawMessage
		QA           []loCoMoQuestion
	}
	if err := decodeInto(o.item, &sample); err != nil {
		return err
	}
	b.title = string(sample.ID)
	textUnder := func(key string) (text string) {
		_ = json.Unmarshal(sample.Conversation[key], &text) // a key that is missing has none
		return text
	}
	roles := map[string]conversation.Role{prose.Fold(textUnder("speaker_a")): conversation.User, prose.Fold(textUnder("speaker_b")): conversation.Assistant}
	indexOf := map[string]int{}
	for _, session := range sessionKeys(sample.Conversation) {
		var lines []loCoMoLine
		if err := decode(sample.Conversation[session], &lines); err != nil {
			return atLine(o.line, fmt.Errorf("%s: %w", session, err))
		}
		date := textUnder(session + "_date_time")
		if when, err := time.Parse("3:04 pm on 2 January, 2006", date); b.isOfPerson && err == nil {
			b.startChat(moment(when.Unix()))
			date = ""
		} else if b.isOfPerson {
			b.startChat(0)
		}
		for _, line := range lines {
			role, known := roles[prose.Fold(line.Speaker)]
			if !known {
				const complaint = "%s: the speaker %q is neither speaker_a nor speaker_b"
				return atLine(o.line, memory.Invalid(complaint, session, prose.Excerpt(line.Speaker, 40)))
			}
			indexOf[line.ID] = len(b.places)
			if err := b.add(said(role, line.text(date))); err != nil {
				return atLine(o.line, err)
			}
			date = ""
		}
	}
	b.addQuestions(sample.QA, indexOf)
	return nil
}

func sessionKeys(conversation map[string]json.RawMessage) (keys []string) {
	numbers := map[string]int{}
	for key := range conversation {
		if number, err := strconv.Atoi(strings.TrimPrefix(key, "session_")); err == nil {
			numbers[key] = number
		}
	}
	return slices.SortedFunc(maps.Keys(numbers), func(a, b string) int { return cmp.Compare(numbers[a], numbers[b]) })
}

// text has the speaker's name, by which the questions ask. The date is empty unless the line opens a session.
func (l loCoMoLine) text(date string) string {
	text := l.Speaker + ": " + l.Text
	if date != "" {
		text = "(" + date + ") " + text
	}
	if l.Caption != "" {
		text += " [shows " + string(l.Caption) + "]"
	}
	return text
}

// lineID also finds each of several that one entry of evidence holds.
var lineID = regexp.MustCompile(`D\d+:\d+`)

// adversarial is the category of the questions that the conversation does not answer.
const adversarial = "5"

func (b *turnBuilder) addQuestions(questions []loCoMoQuestion, indexOf map[string]int) {
	for _, q := range questions {
		probe := Probe{Question: q.Question}
		for _, entry := range q.Evidence {
			for _, id := range lineID.FindAllString(string(entry), -1) {
				if index, found := indexOf[id]; found {
					probe.Evidence = append(probe.Evidence, index)
				}
			}
		}
		if q.Category == adversarial || q.Answer == nil || probe.Check() != nil {
			b.omit(omission{noun: "question", rest: " with no answer in the conversation, or no evidence for it"})
			continue
		}
		written, _ := json.Marshal(probe) // strings and numbers always encode
		b.extras.Probes = append(b.extras.Probes, written)
	}
}
