package librarycode

import (
	"fmt"
	"strconv"
	"strings"

	"memplay/memory"
	"memplay/memory/codegen/pymodel"
	"memplay/memory/policy"
)

// summarizing holds the keyword arguments of the summariser's model and of SummarizationMiddleware.
type summarizing struct {
	Model, Arguments []string
	Prompt           string
}

// LangChain fills in the prompt with str.format, and has one place for all that is to be summarised.
var summaryPlaces = strings.NewReplacer(
	"{summary}", "(If there is one, it is the first of the messages.)", "{new_lines}", "{messages}", "{", "{{", "}", "}}",
)

func (d *draft) summarize() *summarizing {
	s := d.s
	model := append(d.model("summarizer", s.Summarizer).Arguments("base_url"), pymodel.Sampling(s.SummaryTemperature, s.SummaryTopP)...)
	arguments, reads := []string{"model=summarizer"}, "None"
	if s.Strategy == "trim-summary" {
		arguments = append(arguments, d.summaryByRules()...)
		if s.SummaryReads > 0 {
			reads = strconv.Itoa(s.SummaryReads)
			d.Live = append(d.Live, "Of a user's message that only partly fits what the summariser reads, it sees the last lines.")
		}
	} else {
		arguments = append(arguments, d.summaryByStrategy()...)
	}
	d.noteDifference("summary_limit %d: nothing cuts a summary that runs longer than it was asked to.", s.SummaryLimit)
	d.noteDifference("summary_prompt: the messages are filled in as XML, and the old summary is the first of them.")
	d.differs(policy.SummarizesUserOnly(s), "summary_prompt: the replies are filled in too, beside the user's lines.")
	d.differs(s.SummaryTopK.Set, "summary_top_k: OpenAI's client does not take it, so it is left to the provider.")
	d.Live = append(d.Live,
		"Summaries come sooner. The usage that a provider reports scales the estimate by up to 1.25, and a reported total "+
			"that reaches a trigger in tokens fires it too, although that total includes the instructions and the tool schemas.",
		"With LangChain's class for Anthropic's models, the estimate divides characters by 3.3 and not by 4.",
		"The label before the summary has other words than memplay's.")
	return &summarizing{
		Model:     model,
		Arguments: append(arguments, "trim_tokens_to_summarize="+reads, "summary_prompt=SUMMARY_PROMPT"),
		Prompt:    summaryPlaces.Replace(policy.SummaryTemplate(s)),
	}
}

func size(keyword, unit string, n int) string { return fmt.Sprintf("%s=(%q, %d)", keyword, unit, n) }

func (d *draft) summaryByRules() []string {
	s := d.s
	// The library refuses a trigger of 0, and any message reaches one of 1.
	trigger, keep := size("trigger", "tokens", max(1, s.Trigger.Value)), ""
	switch {
	case !s.KeepsByNumber():
		d.noteDifference("keep_by %s: a cut leaves what fits the limit, and at least one message. The summary counts too.", s.KeepBy)
		keep = size("keep", "tokens", d.atLeastOne("limit", s.WindowLimit()))
	case !s.Keep.Set:
		return []string{"trigger=None"}
	default:
		d.differs(s.KeepBy == memory.KeepItems, "keep_by items: whole messages are counted.")
		keep = size("keep", "messages", d.atLeastOne("keep", s.Keep.Value))
	}
	if !s.Trigger.Set {
		return []string{"trigger=None", keep}
	}
	d.noteRules(memory.CheckEachRequest, memory.CutAtCall)
	return []string{trigger, keep}
}

func (d *draft) summaryByStrategy() []string {
	s := d.s
	const how = "the summary is written before a request, even in the middle of a turn, and is sent as a user's message"
	if s.Strategy == "summary-buffer" {
		d.noteDifference("strategy summary-buffer: %s.", how)
		d.noteDifference("limit %d: the summary and the current turn count toward it too.", s.Limit)
		d.differs(s.Evict == memory.EvictExchange, "evict exchange: single messages leave the window.")
		return []string{size("trigger", "tokens", s.Limit+1), size("keep", "tokens", d.atLeastOne("limit", s.Limit*s.PruneTo/100))}
	}
	d.noteDifference("strategy %s: %s. It takes a call of its own, and covers all but the last message or tool call.", s.Strategy, how)
	messages := 2
	if s.Strategy == "inline-summary" {
		messages = max(messages, 2*s.K+1)
		d.noteDifference("k %d: a summary is written each time that the prompt reaches %d messages.", s.K, messages)
	}
	return []string{size("trigger", "messages", messages), size("keep", "messages", 1)}
}
