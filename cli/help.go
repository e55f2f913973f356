package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/pflag"

	"memplay/memory/policy"
)

// help is what a command prints for --help. The command takes every setting and model flag too, which "help settings" lists.
type help struct {
	usage    string
	examples [2]string
	groups   []flagGroup
}

// flagGroup has the names of its flags, with spaces between them.
type flagGroup struct{ title, flags string }

const helpWidth = 110

func (h help) print(out io.Writer, all *pflag.FlagSet) {
	fmt.Fprintf(out, "%s\nExamples:\n  %s\n  %s\n", h.usage, h.examples[0], h.examples[1])
	printGroups(out, all, h.groups)
	fmt.Fprintln(out, "\nFor the flags that set memory, models and prices, run: memplay help settings")
}

func printGroups(out io.Writer, all *pflag.FlagSet, groups []flagGroup) {
	for _, group := range groups {
		shown := pflag.NewFlagSet("", pflag.ContinueOnError)
		shown.SortFlags = false
		for name := range strings.FieldsSeq(group.flags) {
			flag := *all.Lookup(name)
			flag.Value = plainValue{Value: flag.Value}
			if flag.DefValue == "[]" || strings.Contains(flag.Usage, "(default:") {
				flag.DefValue = ""
			}
			shown.AddFlag(&flag)
		}
		fmt.Fprintf(out, "\n%s:\n%s", group.title, shown.FlagUsagesWrapped(helpWidth))
	}
}

var modelFlags = flagGroup{title: "Models and prices", flags: "model summarizer embedder search provider-url timeout price price-as"}

// printSettingsHelp lists the flags that every command but backup shares.
func printSettingsHelp(env Env) {
	var (
		plan   planOptions
		groups []flagGroup
		lists  []string
	)
	f := newFlags(env, help{}, plan.define)
	for _, group := range policy.Groups() {
		names := ""
		for _, field := range group.Fields() {
			if field.Control != policy.ModelSpec {
				names += " " + field.Flag()
			}
			if field.Plural != "" {
				lists = append(lists, pluralFlag(field))
			}
		}
		groups = append(groups, flagGroup{title: string(group), flags: names})
	}
	fmt.Fprintln(env.Stdout, "serve, replay, tune, check, code and import take all of these flags. To turn a switch off, write it as in --entities=false.")
	printGroups(env.Stdout, f.FlagSet, append(groups, modelFlags, flagGroup{title: "Lists for tune", flags: strings.Join(lists, " ")}))
	const variables = "\nThese flags can also come from variables such as MEMPLAY_MODEL:\n  %s\nSo can these of serve:\n  %s\n"
	fmt.Fprintf(env.Stdout, variables, strings.Join(f.variables, ", "), strings.Join(serveVariables, ", "))
}

// plainValue hides that a flag is a switch, after which pflag would write [=true|false].
type plainValue struct{ pflag.Value }
