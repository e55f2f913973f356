package collection

import (
	"context"
	"encoding/hex"
	"fmt"
	"strings"

	"memplay/memory"
	"memplay/memory/cost"
	"memplay/memory/lab"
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
	if l.New {
		outcome += " (new)"
	}
	return placeName(l.Conversation, l.At, l.Question) + " " + outcome
}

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
	// Losses has those of each conversation, by position.
	Losses [][]Loss
}

// Judge replays every conversation with the settings.
func (c *Collection) Judge(ctx context.Context, s memory.Settings) (ResultWithLosses, error) {
	sum, lost := lab.NewResultSum(s, len(c.Survey.Listed)), make([][]Loss, len(c.Survey.Listed))
	progress := c.startProgress(1, 0)
	err := c.each(ctx, []memory.Settings{s}, progress, func(ctx context.Context, j job) error {
		outcome, err := j.replayer().Try(ctx, c.SettingsFor(j.Scenario, s))
		if err == nil {
			lost[j.position] = j.losses(outcome.Probes)
			progress.finish(func() { sum.Add(j.position, outcome) })
		}
		return err
	})
	return ResultWithLosses{Result: sum.Result(), Accuracy: sum.Accuracy(c.Prices), Losses: lost}, err
}

func (j job) losses(results []lab.ProbeResult) (lost []Loss) {
	digest := j.Transcript.Digest()
	for i, result := range results {
		if result.Kept {
			continue
		}
		fact := j.replayer().Facts[i]
		probe := fact.InFile(j.Sources)
		lost = append(lost, Loss{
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
