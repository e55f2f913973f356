package playground

import (
	"strconv"

	"memplay/memory"
	"memplay/memory/model"
	"memplay/memory/policy"
	"memplay/memory/text/prose"
	"memplay/views/prompts"
)

// recall returns the search on show. That is the turn's own, unless the settings have changed since and the next prompt is shown
// or the turn made no search. It is then the search that the turn's message would make under the new settings.
func (p Playground) recall() *policy.Recall {
	switch {
	case p.turn() == nil:
		return nil
	case !p.past() && p.Chat.Rebuilt() && (p.showsNext() || policy.RecallIn(p.turn().Lookups) == nil):
		return policy.RecallIn(p.Chat.Lookups)
	}
	return policy.RecallIn(p.turn().Lookups)
}

// recalledWord says whether the search on show was really made for its turn.
func (p Playground) recalledWord() string {
	if p.recall() == policy.RecallIn(p.turn().Lookups) {
		return "recalled"
	}
	return "would be recalled"
}

func (p Playground) recallSentence(r *policy.Recall) string {
	if r == nil || r.Searched == 0 {
		return "Nothing to recall yet. Each new message is compared with the exchanges that have left the prompt."
	}
	s, fitted := p.Memory().Settings, len(r.AlsoFitted)
	for _, c := range r.Candidates {
		if c.Fits {
			fitted++
		}
	}
	text := "“" + prose.Excerpt(p.turn().Input().Content, 50) +
		"” against " + prose.Count(r.Searched, "exchange") +
		", by " + prompts.MethodName(r.Method, s.Embedder) +
		": "
	switch {
	case len(r.Candidates) == 0:
		text += "nothing matches."
	case fitted == len(r.Candidates)+len(r.AlsoFitted):
		text += prose.Number(fitted) + " scored, and the budget has room."
	default:
		text += "the budget has room for " + prose.Number(fitted) + " of those that scored."
	}
	if r == policy.RecallIn(p.turn().Lookups) {
		return text
	}
	if s.Embeds() && r.Method == memory.ByKeywords {
		text += " Embeddings start with the next turn."
	}
	return "With the new settings, " + text
}

// scoreDetail gives the figures behind a score. An exchange that matched no keyword has its score from its neighbours.
func scoreDetail(c memory.Candidate, method memory.Retrieval) string {
	keywords, similarity := "BM25 "+strconv.FormatFloat(c.Keywords, 'f', 1, 64), "cosine "+decimal(c.Similarity)
	switch {
	case method == memory.Fused:
		return keywords + ", " + similarity
	case method == memory.ByEmbeddings:
		return similarity
	case c.Keywords == 0:
		return "by its neighbours"
	}
	return keywords
}

func decimal(x float64) string { return strconv.FormatFloat(x, 'f', 2, 64) }

func (p Playground) embeddingBacklog() string {
	if p.past() || p.Chat.Unembedded <= model.EmbeddingBatch {
		return ""
	}
	return prose.Count(p.Chat.Unembedded, "exchange") +
		" have yet to be embedded. Each turn embeds " + prose.Number(model.EmbeddingBatch) +
		", and goes by keywords until all are done."
}
