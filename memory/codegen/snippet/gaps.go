package snippet

import (
	"fmt"

	"memplay/memory"
	"memplay/memory/policy"
)

// gaps names each setting that is in force and that LangChain's classes cannot follow, with what they do instead.
func gaps(m memory.Memory) (lines []string) {
	s, strategy := m.Settings, policy.StrategyOf(m.Settings)
	_, countsAlike := countsLike(s)
	for _, gap := range []struct {
		applies bool
		text    string
	}{
		{s.Strategy == "inline-summary", "strategy inline-summary: the summary takes a second call on every turn, from the first."},
		{strategy.Summarizes(), fmt.Sprintf(
			"summary_limit %d: nothing cuts a summary that runs longer than it was asked to.", s.SummaryLimit)},
		{strategy.Summarizes() && policy.SummarizesUserOnly(s), "summary_prompt: the replies are filled in too, beside the user's lines."},
		{hasTokenWindow(s) && s.Limit < 3, fmt.Sprintf("limit %d: below 3, LangChain raises IndexError.", s.Limit)},
		{hasTokenWindow(s) && s.Evict != memory.EvictMessage, "evict exchange: single messages leave the window."},
		{hasTokenWindow(s) && !countsAlike, fmt.Sprintf(
			"counting %s with %s: each message counts as its content + 4, in the nearest vocabulary.", s.Counting, s.Encoding)},
		{policy.Recalls(m), fmt.Sprintf(
			"a recall budget of %d tokens: the retriever takes %d exchanges, which is about that much here, in order of score.",
			policy.RecallBudget(m), exchangesInBudget(m))},
		{policy.Recalls(m) && (!s.Embeds() || s.Retrieval != memory.ByEmbeddings), "keyword matching: exchanges are ranked by embeddings alone."},
		{policy.TakesNotes(m), fmt.Sprintf(
			"note_limit %d: notes have no cap. They take LangChain's own prompts, and a call for each entity.", s.NoteLimit)},
		{strategy.TakesNotes() && s.K == 0, "k 0: LangChain would send everything, so k is 1."},
		{strategy.ByRules(), "the rules: the window is cut after each turn, to the token limit."},
		{s.TopK.Set || s.SummaryTopK.Set, "top_k: ChatOpenAI does not take it."},
		{s.Agent, "agent: the chain replies in one call, with no search."},
	} {
		if gap.applies {
			lines = append(lines, gap.text)
		}
	}
	for _, layer := range policy.LayersInUse(m) {
		if layer.Part() != policy.PartRecall && layer.Part() != policy.PartNotes {
			lines = append(lines, layer.Switch.Name+": LangChain has no class for this layer, so it is left out.")
		}
	}
	return lines
}
