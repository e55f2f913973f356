package collection

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"

	"memplay/memory"
	"memplay/memory/cost"
	"memplay/memory/lab"
	"memplay/memory/policy"
	"memplay/memory/text/prose"
)

// Loss is a probe that some settings fail. Its indexes count in the file's own messages.
type Loss struct {
	Conversation string `json:"conversation"`
	// Digest identifies the conversation by its content, wherever its file has moved.
	Digest string `json:"digest"`
	// At is nil for a question after the last turn.
	At       *int      `json:"at"`
	Question string    `json:"question,omitempty"`
	Expect   []string  `json:"expect"`
	Evidence []int     `json:"evidence,omitempty"`
	Forbid   []string  `json:"forbid,omitempty"`
	Cause    lab.Cause `json:"cause"`
	// New is true if a baseline was given, and lacks this loss.
	New bool `json:"new,omitempty"`

	// secretDigest names the loss. It depends on the whole conversation up to it, so no value can be guessed from it.
	secretDigest string
}

// String names the loss in one line.
func (l Loss) String() string {
	var terms []string
	for _, phrase := range l.Expect {
		terms = append(terms, quoted(phrase))
	}
	for _, index := range l.Evidence {
		terms = append(terms, fmt.Sprint("message ", index))
	}
	outcome := "lacks " + strings.Join(terms, " with ") + ": " + string(l.Cause)
	if l.Cause == lab.Forbidden {
		outcome = "still holds " + quoted(strings.Join(l.Forbid, "” or “")) + ": forbidden"
	}
	return placeName(l.Conversation, l.At, l.Question) + " " + outcome + l.markIfNew()
}

func (l Loss) markIfNew() string {
	if l.New {
		return " (new)"
	}
	return ""
}

// Masked names the loss with no text of its conversation, which it calls by the given name.
func (l Loss) Masked(name string) string {
	place, what := name+": a question after the last turn", "a value"
	if l.At != nil {
		place = placeName(name, l.At, "")
	}
	switch {
	case l.Cause == lab.Forbidden:
		return place + " still holds a value: forbidden" + l.markIfNew()
	case l.Question == lab.TaskLabel:
		what = "the task"
	case len(l.Expect) > 1:
		what = prose.Count(len(l.Expect), "line")
	}
	return place + " lacks " + what + ": " + string(l.Cause) + l.markIfNew()
}

// Fault is one of a request that the recording did not have.
type Fault struct {
	Conversation string        `json:"conversation"`
	At           int           `json:"at"`
	Kind         lab.FaultKind `json:"kind"`
	Problem      string        `json:"problem"`
}

func (f Fault) String() string { return placeName(f.Conversation, &f.At, "") + " " + f.Problem }

func placeName(conversation string, at *int, question string) string {
	if at == nil {
		return conversation + ": the question " + quoted(question)
	}
	return fmt.Sprintf("%s: the request for message %d", conversation, *at)
}

func quoted(text string) string { return "“" + prose.Excerpt(text, 80) + "”" }

// ResultWithLosses is what one choice of settings does to every conversation.
type ResultWithLosses struct {
	lab.Result
	Accuracy cost.Accuracy
	// These have those of each conversation, by position.
	Losses  [][]Loss
	Faults  [][]Fault
	Figures []Figures
}

// Judge replays every conversation with the settings.
func (c *Collection) Judge(ctx context.Context, s memory.Settings) (ResultWithLosses, error) {
	n := len(c.Survey.Listed)
	sum, r := lab.NewResultSum(s, n), ResultWithLosses{Losses: make([][]Loss, n), Faults: make([][]Fault, n), Figures: make([]Figures, n)}
	progress := c.startProgress(1, 0)
	err := c.each(ctx, []memory.Settings{s}, progress, func(ctx context.Context, j job) error {
		end, faults, err := j.replayer().TryWithFaults(ctx, c.SettingsFor(j.Scenario, s), j.asRecorded(s))
		if err != nil {
			return err
		}
		r.Losses[j.position], r.Figures[j.position] = j.losses(end.Probes), figuresOf(j.Scenario, end, c.Prices)
		for _, f := range faults {
			r.Faults[j.position] = append(r.Faults[j.position], Fault{Conversation: j.Name, At: j.Sources[f.Answer], Kind: f.Kind, Problem: f.Problem})
		}
		progress.finish(func() { sum.Add(j.position, end) })
		return nil
	})
	r.Result, r.Accuracy = sum.Result(), sum.Accuracy(c.Prices)
	return r, err
}

// asRecorded is s with the conversation's own prompts, instructions, tools and model.
func (c Conversation) asRecorded(s memory.Settings) memory.Settings {
	own := c.Recorded(memory.Settings{})
	s.Instructions, s.ToolSchemas, s.PriceAs = own.Instructions, own.ToolSchemas, ""
	return policy.Recorded(s)
}

func (j job) losses(results []lab.ProbeResult) (lost []Loss) {
	digest := j.Transcript.Digest()
	for i, result := range results {
		if result.Kept {
			continue
		}
		fact := j.replayer().Facts[i]
		probe := fact.InFile(j.Sources)
		upTo := j.Transcript[:cmp.Or(fact.At, len(j.Transcript))].Digest()
		secret := sha256.Sum256(fmt.Appendf(upTo[:], "%q %q %d %q", probe.Question, probe.Expect, fact.Evidence, probe.Forbid))
		lost = append(lost, Loss{
			secretDigest: hex.EncodeToString(secret[:12]),
			Conversation: j.Name, Digest: hex.EncodeToString(digest[:8]), At: j.placeOf(fact), Question: probe.Question,
			Expect: append([]string{}, probe.Expect...), Evidence: probe.Evidence, Forbid: probe.Forbid, Cause: result.Cause,
		})
	}
	return lost
}

// placeOf is the index in the file of the message that a fact is needed for, or nil.
func (j job) placeOf(fact *lab.Fact) *int {
	if fact.At == 0 {
		return nil
	}
	return new(j.Sources[fact.At])
}
