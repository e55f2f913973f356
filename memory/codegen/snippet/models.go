package snippet

import (
	"fmt"
	"slices"
	"strconv"

	"memplay/memory"
	"memplay/memory/codegen/pymodel"
	"memplay/memory/policy"
	"memplay/memory/text/tokens"
)

const standInEmbedder = "text-embedding-3-small"

func (p *program) addModels(m memory.Memory) {
	s := m.Settings
	p.Replier = slices.Concat(
		p.endpoint(s.Model, pymodel.StandIn),
		[]string{fmt.Sprint("max_tokens=", s.MaxReply)},
		pymodel.Sampling(s.Temperature, s.TopP),
		counting(s),
	)
	if p.Text {
		p.Replier = append(p.Replier, `stop=["\nHuman:"]`)
	}
	if p.Summarizes || policy.TakesNotes(m) {
		p.Summarizer = slices.Concat(
			p.endpoint(s.Summarizer, pymodel.StandIn),
			pymodel.Sampling(s.SummaryTemperature, s.SummaryTopP),
			counting(s),
		)
	}
	if p.Recalls {
		// Otherwise the client sends token ids, which only OpenAI takes.
		p.Embedder = append(p.endpoint(s.Embedder, standInEmbedder), "check_embedding_ctx_length=False")
	}
}

func (p *program) endpoint(spec, standIn string) []string {
	m := pymodel.For(spec, standIn)
	gap := "model " + strconv.Quote(spec) + ": " + standIn + " stands in for it. Put your own in its place."
	if m.StandsIn && spec != "" && !slices.Contains(p.Gaps, gap) {
		p.Gaps = append(p.Gaps, gap)
	}
	p.ReadsKey = p.ReadsKey || m.ReadsKey
	return m.Arguments("base_url")
}

// counting has a token window count as ours does, whatever the model is called.
func counting(s *memory.Settings) []string {
	if !hasTokenWindow(s) {
		return nil
	}
	name, _ := countsLike(s)
	return []string{"tiktoken_model_name=" + strconv.Quote(name)}
}

func hasTokenWindow(s *memory.Settings) bool {
	return policy.Evict.InUse(*s)
}

// countsLike names the OpenAI model for which LangChain counts a window most as s does. The name picks a vocabulary,
// and the model is never called, so it does not matter if it has been withdrawn.
func countsLike(s *memory.Settings) (name string, exactly bool) {
	switch {
	case s.Encoding == tokens.O200K:
		return "gpt-4o", s.Counting == memory.CountChat
	case s.Encoding == tokens.CL100K && s.Counting == memory.CountChat0301:
		return "gpt-3.5-turbo-0301", true
	}
	return "gpt-4", s.Encoding == tokens.CL100K && s.Counting == memory.CountChat
}
