package memtest

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"

	"memplay/memory/conversation"
	"memplay/memory/formats"
)

var (
	slot    = regexp.MustCompile(`\{\w+\}`)
	fillers = map[string][]string{
		"{name}":  strings.Fields("Ana Bruno Chiara Dev Elif Farid Greta Hugo Ines Jonas Kemi Luca Mei Noor Omar Priya Rui Sana Theo Yara"),
		"{place}": strings.Fields("Porto Ghent Lyon Turin Krakow Bergen Seville Leeds Graz Split Tartu Cork Basel Malmo Brno"),
		"{thing}": strings.Fields(
			"invoice garden printer ferry menu roof ticket workshop contract bicycle survey " +
				"kitchen poster timetable warehouse recipe lease piano",
		),
		"{verb}": strings.Fields("repair order check paint move cancel review measure photograph insure clean replace"),
		"{day}":  strings.Fields("Monday Tuesday Wednesday Thursday Friday Saturday Sunday"),
		"{kind}": strings.Fields("slow cheap noisy simple fragile modern heavy quiet awkward reliable"),
	}
	userLines = []string{
		"{name} wants to {verb} the {thing} on {day}.", "I think the {kind} {thing} is better than the {kind} {thing}.",
		"We paid {n} euros for the {thing} in {place}.", "Should we {verb} the {thing} before we {verb} the {thing}?",
		"That sounds {kind}, and the {thing} was {kind} too.", "I met {name} in {place}, and we talked about the {thing}.",
	}
	aiLines = []string{
		"A {kind} {thing} is usually easier to {verb} than a {kind} one.",
		"You could {verb} the {thing} first, and leave the {thing} for later.",
		"It may help to ask {name} how the {thing} went.", "Would you like a list of ways to {verb} a {kind} {thing}?",
		"Allow about {n} minutes to {verb} the {thing}.",
	}
)

// LongConversation makes up turns of about 70 tokens, with some probes whose facts are spread evenly over them.
func LongConversation(seed uint64, turns, probes int) (t conversation.Transcript, facts []formats.Probe) {
	random := rand.New(rand.NewPCG(seed, 0))
	say := func(lines []string) string {
		var said []string
		for range 1 + random.IntN(4) {
			said = append(said, slot.ReplaceAllStringFunc(lines[random.IntN(len(lines))], func(name string) string {
				if words := fillers[name]; words != nil {
					return words[random.IntN(len(words))]
				}
				return fmt.Sprint(2 + random.IntN(900))
			}))
		}
		return strings.Join(said, " ")
	}
	for turn := range turns {
		input := say(userLines)
		if n := len(facts); n < probes && turn >= n*turns/probes {
			locker, code := fmt.Sprint("L", n), fmt.Sprint(10_000+random.IntN(90_000))
			input += " The code of locker " + locker + " is " + code + "."
			facts = append(facts, formats.Probe{Question: "What is the code of locker " + locker + "?", Expect: []string{code}})
		}
		t = t.Append(conversation.NewMessage(conversation.User, input), conversation.NewMessage(conversation.Assistant, say(aiLines)))
	}
	return t, facts
}
