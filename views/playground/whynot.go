package playground

import (
	"cmp"
	"slices"
	"strings"

	"memplay/memory/conversation"
	"memplay/memory/lab/whynot"
	"memplay/memory/text/prose"
	"memplay/views/prompts"
	"memplay/views/ui"
)

// whyNotVerdict sums a report up by its best passage. It says no more than the match allows.
func whyNotVerdict(r whynot.Report) string {
	switch {
	case len(r.Turn.AgentSteps) > 0 && !slices.ContainsFunc(r.Passages, func(p whynot.Passage) bool { return p.Sure }):
		return "No passage of the chat matches well, and the agent searched elsewhere. Its steps, above the reply, show what it found."
	case len(r.Passages) == 0:
		return "Word matching found no passage on this in the whole chat. It may never have been said, or it was said in other words."
	case !r.Asks:
		return "This message does not read as a question. These passages come closest to its subject."
	}
	best, verdict := r.Passages[0], ""
	switch {
	case r.Turn.LastRequest().Call.Recorded() && best.Fate != whynot.SaidLater:
		return recordedVerdict(best)
	case best.Stale != "":
		verdict = "memory sent the first passage below, but a stale value too: “" + best.Stale + "”."
	case best.Fate.Kept() && slices.ContainsFunc(r.Passages, isLostCorrection):
		verdict = "memory kept the first passage below, but did not send a later one that may correct it."
	case best.Fate.Kept() && best.InReply:
		verdict = "memory kept the first passage below, and the reply has “" + cmp.Or(best.Answer, best.Sentence) + "” from it."
		if len(r.Passages) > 1 {
			verdict += " If that is not the answer that you meant, see whether the right one is among the others."
		}
	case best.Fate.Kept() && (r.Turn.Stopped || r.Turn.LastRequest().Call.Truncated || r.Turn.LastRequest().Call.Filtered):
		verdict = "memory kept it. The reply was stopped or cut short, perhaps before it came to that."
	case best.Fate.Kept():
		verdict = "memory kept it, and the model missed it."
		if best.Answer != "" {
			verdict += " The reply lacks “" + best.Answer + "”, unless it says so in other words."
		}
	case best.Fate == whynot.SaidLater:
		verdict = "it had not been said yet."
	case best.AnswerInSummary:
		verdict = "the summary that was sent has “" + best.Answer + "”, in another sentence than yours. Read it below to see whether it says the same."
	case best.InReply:
		verdict = "memory did not send it. The reply has “" + best.Answer + "” all the same, from elsewhere or by a guess."
	case best.Fate == whynot.NotRemembered:
		verdict = "memory did not send it. The cause: " + string(best.Miss) + "."
	case best.Fate == whynot.SummarisedAway:
		verdict = "the summary took it in, and lacks its words. Read it below to see whether it has the fact in other words."
	default:
		verdict = "memory did not send it, so the model could not read it."
	}
	if !best.Sure {
		return "No passage matches well. If the first one is the answer, then " + verdict
	}
	return ui.Sentence(verdict)
}

func isLostCorrection(p whynot.Passage) bool {
	return p.MayCorrect && !p.Fate.Kept() && p.Fate != whynot.SaidLater
}

// summaryAsEvidence is the summary that the turn's prompt had, if it took any of the passages in.
func summaryAsEvidence(r whynot.Report) string {
	if !slices.ContainsFunc(r.Passages, func(p whynot.Passage) bool { return p.Fate == whynot.SummarisedAway }) {
		return ""
	}
	return r.Turn.Prompt().Memory.Summary.Text
}

// recordedVerdict blames no model, because the one that wrote the reply never saw our prompt.
func recordedVerdict(best whynot.Passage) string {
	would := "would not have sent"
	if best.Fate.Kept() {
		would = "would have sent"
	}
	return "This reply came from a file, so what its model saw is unknown. With this chat's settings, memory " + would + " the first passage."
}

func fateLabel(p whynot.Passage) string {
	switch p.Fate {
	case whynot.Sent:
		return "Sent"
	case whynot.AnswerSent:
		return "Sent in other words"
	case whynot.SummarisedAway:
		if p.AnswerInSummary {
			return "Summarised " + lossMoment(p.Loss)
		}
		return "Summarised away " + lossMoment(p.Loss)
	case whynot.Dropped:
		return "Dropped " + lossMoment(p.Loss)
	case whynot.SaidLater:
		return "Said later"
	case whynot.Cleared:
		return "Cleared"
	case whynot.NotRemembered:
		return strings.TrimSuffix(ui.Sentence(string(p.Miss)), ".")
	}
	if p.RecalledBefore {
		return "Not recalled this time"
	}
	return "Never recalled"
}

func lossMoment(l whynot.Loss) string {
	if l.ByChange {
		return "after turn " + prose.Number(l.Turn)
	}
	return "at turn " + prose.Number(l.Turn)
}

// fateDetail gives what was checked.
func fateDetail(p whynot.Passage) string {
	var detail string
	switch part := "“" + prompts.PartName(p.Part) + "”"; p.Fate {
	case whynot.Sent:
		if p.Speaker == conversation.Tool {
			return "The prompt had the result that holds it, under " + part + "."
		}
		return "The prompt had it word for word, under " + part + "."
	case whynot.AnswerSent:
		return "The prompt had “" + p.Answer + "” under " + part + ", though not this sentence."
	case whynot.NotRemembered:
		return p.Miss.Explanation()
	case whynot.SaidLater:
		return "It came after this reply."
	case whynot.Cleared:
		return "It is in a tool's result that was old enough to be cleared, so the prompt had something shorter in its place."
	case whynot.SummarisedAway:
		detail = "A summary took its message in, but the one that was sent lacks these words. It may have them in another form."
		if p.AnswerInSummary {
			detail = "A summary took its message in. The one that was sent has “" + p.Answer + "”, but none of the other words beside it."
		}
	case whynot.Dropped:
		detail = "Its message was no longer in the window or under a summary."
	case whynot.NotRecalled:
		detail = "Only recall could send it, and that did not find it like enough to this message."
		if p.NoRoom {
			detail = "Only recall could send it. Recall found it, but the budget had no room for it."
		}
	}
	if p.Loss.ByChange {
		detail += " A change of settings or an edit of the summary did that."
	}
	if p.UnsentNote != "" {
		detail += " The note on " + p.UnsentNote + " has it, but that note was not sent, because nothing recent named it."
	}
	return strings.TrimSpace(detail)
}

// fateClass colours a passage as the part that held it.
func fateClass(p whynot.Passage) string {
	switch {
	case p.Fate.Kept():
		return prompts.PartClass(p.Part)
	case p.Fate == whynot.SaidLater:
		return "part-unsaid"
	}
	return "part-lost"
}

func speakerName(role conversation.Role) string {
	switch role {
	case conversation.User:
		return "You"
	case conversation.Tool:
		return "A tool"
	}
	return "The AI"
}
