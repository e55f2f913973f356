package librarycode

import (
	"fmt"
	"strings"

	"memplay/memory"
	"memplay/memory/codegen/pymodel"
	"memplay/memory/text/tokens"
)

type llamaIndexBody struct {
	Model []string
	// Unlisted is true for a model that is not one of OpenAI's, which are all that the adapter knows.
	Unlisted     bool
	Limit, Flush int
	Ratio        float64
}

func (d *draft) forLlamaIndex() llamaIndexBody {
	s := d.s
	model := d.model("model", s.Model)
	_, listed := tokens.ForModel(strings.TrimPrefix(s.Model, "openai:"))
	b := llamaIndexBody{
		Model:    append(model.Arguments("api_base"), fmt.Sprint("max_tokens=", s.MaxReply)),
		Unlisted: !model.StandsIn && !listed,
		Limit:    d.atLeastOne("limit", s.Limit),
		Flush:    s.FlushSize(),
		Ratio:    float64(s.LimitShare) / 100,
	}
	b.Model = append(b.Model, pymodel.Sampling(s.Temperature, memory.Optional[float64]{})...)
	if s.TopP.Set {
		b.Model = append(b.Model, fmt.Sprintf(`additional_kwargs={"top_p": %v}`, s.TopP.Value))
	}
	d.noteRules(memory.CheckInputAndTurn, memory.CutAtUserOrLast)
	d.noteNoTrigger()
	d.noteCounting(memory.CountContent, "LlamaIndex counts the content of a message in cl100k_base, and no tool calls")
	d.differs(s.LimitInstructions && d.Instructions != "", "limit_instructions: the instructions do not count toward the limit.")
	d.differs(s.Clears(), "clear %s, and its options: Memory clears nothing, so results stay whole until they leave the window.", s.Clear)
	d.differs(!s.Temperature.Set, "temperature: it is not left to the provider, because the adapter has a default of its own.")
	d.Live = append(d.Live, "With tools, messages leave sooner. The OpenAI adapter copies each call into metadata, which Memory counts.")
	return b
}
