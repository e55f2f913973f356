package cli

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"memplay/memory/lab"
	"memplay/memory/prose"
)

// printRequests has a row for each request, if they say more than the rows of the turns do. Its indexes are the file's own.
func printRequests(out *strings.Builder, r *lab.Replay) {
	if !r.Memory.Transcript.UsesTools() && !r.Memory.Strategy().ByRules {
		return
	}
	out.WriteString("\n")
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintln(table, "Turn\tMessage\tPrompt\tWindow start\tCleared\t  Remarks")
	for _, turn := range r.JSON(false).Turns {
		for _, request := range turn.Requests {
			remarks := request.Remarks
			if request.Summarized {
				remarks = append([]string{"New summary."}, remarks...)
			}
			fmt.Fprintf(table, "%d\t%d\t%s\t%d\t%d\t  %s\n", turn.Turn, request.Message, prose.Number(request.PromptTokens),
				request.WindowStart, len(request.Cleared), strings.Join(remarks, " "))
		}
	}
	_ = table.Flush() // a Builder takes every write
}
