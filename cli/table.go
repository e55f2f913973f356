package cli

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"unicode"

	"memplay/memory"
	"memplay/memory/cost"
	"memplay/memory/lab"
	"memplay/memory/model"
	"memplay/memory/policy"
	"memplay/memory/text/prose"
)

// printReplay writes a replay as readable text, with a table of its turns.
func printReplay(w io.Writer, title string, r *lab.Replay, withPrompts bool, prices cost.Prices) error {
	var out strings.Builder
	fmt.Fprintf(&out, "%s: %s, %s\n\n", cmp.Or(title, "Replay"), prose.Count(len(r.Turns), "turn"), describeSettings(r.Memory))
	if withPrompts {
		for _, t := range r.Turns {
			fmt.Fprintf(&out, "--- Prompt of turn %d (%s) ---\n%s\n\n", t.Number(), prose.Count(t.LastRequest().Parts.Total(), "token"), t.Prompt().Text())
		}
	}
	printTurns(&out, r.Turns)
	printRequests(&out, r)
	if m := r.Memory; m.Summary.Text != "" {
		fmt.Fprintf(&out, "\nSummary, by %s:\n  %s\n", model.Label(m.Settings.Summarizer), strings.ReplaceAll(m.Summary.Text, "\n", "\n  "))
	}
	if policy.SummaryCopies(r.Memory) {
		fmt.Fprintln(&out, policy.CopiedSummaryWarning)
	}
	if entities := policy.Entities(r.Memory); len(entities) > 0 {
		fmt.Fprintf(&out, "\nNotes, by %s:\n", model.Label(r.Memory.Settings.Summarizer))
		for _, e := range entities {
			fmt.Fprintf(&out, "  %s: %s\n", e.Name, e.Versions[0].Text)
		}
	}
	printProbes(&out, r)

	totals, fullHistory := r.Result.Totals, 0
	for _, t := range r.Turns {
		for _, request := range t.MadeRequests() {
			fullHistory += request.FullHistory
		}
	}
	fmt.Fprintf(&out, "\nTotal: %s in and %s out, in %s. Full history would take %s in.\n", prose.Count(totals.InputTokens, "token"),
		prose.Number(totals.OutputTokens), prose.Count(totals.Calls, "call"), prose.Number(fullHistory))
	printCost(&out, r.Result, prices, prices.Accuracy(r.Audit))

	_, err := io.WriteString(w, strings.Map(printable, out.String()))
	return err
}

// printable is for strings.Map. It drops control characters, with which a transcript could send commands to the terminal.
func printable(r rune) rune {
	if unicode.IsControl(r) && r != '\n' && r != '\t' {
		return -1
	}
	return r
}

func describeSettings(m memory.Memory) string {
	text := m.Settings.MenuChoice()
	if field := policy.Knob(*m.Settings); field != nil {
		text += ", " + field.Name + " " + cmp.Or(field.Get(*m.Settings), field.WhenEmpty)
	}
	for _, layer := range policy.LayersInUse(m) {
		if !layer.BuiltInto(m.Settings) {
			text += ", " + strings.TrimSuffix(layer.Switch.Name+" "+layer.Switch.Get(*m.Settings), " true")
		}
		if layer.Part() == policy.PartRecall {
			text += ", by " + describeRetrieval(m.Settings)
		}
	}
	if m.Settings.Agent {
		text += ", agent"
	}
	text += ", counted with " + string(m.Settings.Encoding)
	if m.Settings.Estimated() {
		text += " (an estimate for this model)"
	}
	return text
}

func describeRetrieval(s *memory.Settings) string {
	if s.Embeds() {
		return s.Embedder + " (" + string(s.Retrieval) + ")"
	}
	return "keyword matching"
}

func printTurns(out *strings.Builder, turns []memory.Turn) {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', tabwriter.AlignRight)
	layers, layerHeads := policy.LayersInUse(turns[0].Before), ""
	for _, layer := range layers {
		layerHeads += layer.Layer.ShortLabel + "\t"
	}
	fmt.Fprintln(table, "Turn\tPrompt\t"+layerHeads+"Window\tMessages\tSummary\tMemory calls\t  Input")
	for _, t := range turns {
		call, tokens := "-", 0
		for _, c := range t.LiveCalls() {
			if c.ForMemory() {
				tokens += c.Tokens()
				call = prose.Number(tokens)
			}
		}
		if policy.Warning(t) != "" {
			call = "failed"
		}
		fmt.Fprintf(table, "%d\t%s\t", t.Number(), prose.Number(t.LastRequest().Parts.Total()))
		for _, layer := range layers {
			fmt.Fprintf(table, "%s\t", prose.Number(t.LastRequest().Parts.Of(layer.Part())))
		}
		fmt.Fprintf(table, "%s\t%d\t%d\t%s\t  %s\n", prose.Number(t.After.WindowTokens()),
			len(t.After.Window()), t.After.SummaryTokens(), call, prose.Excerpt(t.Input().Content, 40))
	}
	_ = table.Flush() // writing to a strings.Builder cannot fail
}

func printProbes(out *strings.Builder, r *lab.Replay) {
	if len(r.Probes) == 0 {
		return
	}
	var rows strings.Builder
	kept := 0
	for i, p := range r.Probes {
		verdict, subject := "lost", prose.Excerpt(p.Question, 100)
		if fact := r.Facts[i]; fact.At != 0 {
			subject = fmt.Sprintf("at message %d: %s", r.InFile(fact.At), prose.Excerpt(fact.Label(), 80))
		}
		if p.Kept {
			verdict = strings.TrimSuffix("kept in "+p.Where, " in ")
			kept++
		} else {
			subject += " (" + string(p.Cause) + ")"
		}
		fmt.Fprintf(&rows, "  %-16s %s\n", verdict, subject)
		if p.Answer != "" {
			fmt.Fprintf(&rows, "  %-16s %s: %s\n", "", model.Label(r.Memory.Settings.Model), prose.Excerpt(p.Answer, 300))
		}
	}
	fmt.Fprintf(out, "\nProbes: %d of %d kept (a match of the text, not a judgement of meaning)\n%s", kept, len(r.Probes), rows.String())
}
