package builtin_test

import (
	"strings"
	"testing"

	"memplay/memory"
	"memplay/memory/memtest"
	"memplay/memory/policy"
)

// Each row is the messages, separated by |, and what the last reply must quote without doubt.
var typedOnAPhone = [][2]string{
	{"i'm sam|what's my name?", "sam"},
	{"yo its diego|whats my name again", "diego"},
	{"Hannah is my name|who are you talking to", "Hannah"},
	{"everyone calls me kat|what do people call me", "kat"},
	{"sup, names andre|u know my name?", "andre"},
	{"i'm from ohio|where am i from", "ohio"},
	{"from montana originally|what state am i from", "montana"},
	{"my wife is anna|who is my wife", "anna"},
	{"my wife is anna|whats my wifes name", "anna"},
	{"my mom is called rosa|whats my moms name", "rosa"},
	{"my gf is priya|what's my gf's name", "priya"},
	{"im 34 btw|how old am i", "34"},
	{"im thirty two|how old am i", "thirty two"},
	{"im ٣٤|how old am i", "٣٤"},
	{"my locker code is ४८२१|what number is my locker code", "४८२१"},
	{"Been living in Glasgow for 5 years|where do i live", "Glasgow"},
	{"i live in leeds|what city am i in", "leeds"},
	{"i hate mushrooms|do i like mushrooms?", "hate"},
	{"i looove key lime pie|what pie do i love", "key lime"},
	{"my best friend is tariq|whos my best friend", "tariq"},
	{"did my degree at york|where did i do my degree", "york"},
	{"have my driving test on friday|when is my driving test", "friday"},
	{"when i was ten we moved to cardiff|where did we move to", "cardiff"},
	{"i live in leeds. how are you?|where do i live", "leeds"},
	{"how are you, i live in leeds|where do i live", "leeds"},
	{"I live in Leeds, where do I live?", "Leeds"},
	{"I live in Leeds, where do I live?|ok|where do i live", "Leeds"},
	{"Anna is my dentist.|Anna lives in Rome.|Who is my dentist?", "Anna is my dentist"},
	{"my plan is you drive and i cook|whats my plan", "you drive"},
	{"Any allergies: peanuts.|what am i allergic to", "peanuts"},
	{"have my driving test on friday|actually its on monday|when is my driving test", "monday"},
	{"annas birthday is 9 june|my birthday is 3 may|whens annas birthday", "9 june"},
	{"im a paramedic|i take the tram to work|what is my job", "paramedic"},
	{"im a paramedic|moved to calgary for work|what is my job", "paramedic"},
}

func TestFollowsTypingOnAPhone(t *testing.T) {
	for _, strategy := range []string{"buffer", "summary"} {
		for _, row := range typedOnAPhone {
			reply := talk(t, withStrategy(strategy), strings.Split(row[0], "|")...)
			if !strings.Contains(reply, row[1]) || strings.Contains(reply, guess) {
				t.Errorf("%s: %s\n  got %q, want %q in it for sure", strategy, row[0], reply, row[1])
			}
		}
	}
}

func TestIsNotSureOfWhatWasNeverSaid(t *testing.T) {
	for _, messages := range []string{
		"im tired|whats my name",
		"its raining|whats my name",
		"my wife is anna|my birthday is 3 may|whens annas birthday",
		"im vegan|whats my name",
		"im 24 weeks pregnant|how old am i",
		"my midwife is called sue|whats my job",
		"my cat is called miso|what breed is my cat",
		"i work at tesco|where did i work before",
		"i have type 2 diabetes|what medication do i take",
	} {
		if reply := talk(t, withStrategy("buffer"), strings.Split(messages, "|")...); !strings.Contains(reply, unknown) {
			t.Errorf("%s: got %q", messages, reply)
		}
	}
}

func TestTakesNotesOnNamesInLowerCase(t *testing.T) {
	m := memtest.Replay(withStrategy("entity"), "my sister ana lives in lisbon", "Noted.", "tariq is my best friend", "Noted.")
	for _, name := range []string{"Ana", "Tariq"} {
		if !hasEntity(m, name) {
			t.Errorf("no note on %s in %+v", name, policy.Entities(m))
		}
	}
}

func hasEntity(m memory.Memory, name string) bool {
	for _, e := range policy.Entities(m) {
		if e.Name == name {
			return true
		}
	}
	return false
}
