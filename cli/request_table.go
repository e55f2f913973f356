package cli

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"memplay/memory/lab"
	"memplay/memory/policy"
	"memplay/memory/text/prose"
)

// printRequests has a row for each request, if they say more than the rows of the turns do. Its indexes are the file's own.
// For a recording with usage it adds the prompt as the provider would count it, and what the cache gives of that.
func printRequests(out *strings.Builder, r *lab.Replay) {
	isCalibrated := r.Audit != nil
	if !r.Memory.Transcript.UsesTools() && !policy.StrategyOf(r.Memory.Settings).ByRules() && !isCalibrated {
		return
	}
	out.WriteString("\n")
	table, sizes := tabwriter.NewWriter(out, 0, 0, 2, ' ', tabwriter.AlignRight), "Prompt"
	if isCalibrated {
		sizes = "In the file\tEst. prompt\tFrom cache"
	}
	fmt.Fprintln(table, "Turn\tMessage\t"+sizes+"\tWindow start\tCleared\t  Remarks")
	for _, turn := range r.JSON(nil, false).Turns {
		for _, request := range turn.Requests {
			remarks, sizes := request.Remarks, prose.Number(request.PromptTokens)
			if request.Summarized {
				remarks = append([]string{"New summary."}, remarks...)
			}
			if isCalibrated {
				sizes += "\t" + prose.Number(request.EstimatedInput) + "\t" + prose.Number(request.Cache.Read)
			}
			if isCalibrated && request.Cache.Miss != "" {
				remarks = append(remarks, "Cache miss: "+string(request.Cache.Miss)+".")
			}
			fmt.Fprintf(table, "%d\t%d\t%s\t%d\t%d\t  %s\n", turn.Turn, request.Message, sizes,
				request.WindowStart, len(request.Cleared), strings.Join(remarks, " "))
		}
	}
	_ = table.Flush() // a Builder takes every write
}
