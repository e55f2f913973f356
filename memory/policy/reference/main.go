// Command reference writes the manual's page of settings, from the fields that the steps declare.
package main

import (
	"cmp"
	"fmt"
	"log"
	"os"
	"strings"

	"memplay/memory/policy"
	"memplay/memory/text/prose"
)

const opening = `<!-- Written by "go generate". Change the fields in memory/policy. -->
# Settings

Each setting is a flag, such as ` + "`--summary-limit 60`, and a JSON key with `_` in place of `-`." + `
On the page it is in the bar or under **More settings**. A value out of range is refused with a message that names the setting.

| Setting | Default | Values | Meaning |
|---|---|---|---|
`

func main() {
	page := opening
	for _, group := range policy.Groups() {
		for _, f := range group.Fields() {
			page += fmt.Sprintf("| `%s` | %s | %s | %s |\n", f.Flag(), defaultOf(f), valuesOf(f), f.Help)
		}
	}
	if err := os.WriteFile(os.Args[1], []byte(page), 0o644); err != nil {
		log.Fatal(err)
	}
}

func defaultOf(f *policy.Field) string {
	value := f.Get(policy.Defaults())
	if f.Control == policy.Text && value != "" {
		return "Our own"
	}
	return cmp.Or(value, "Empty")
}

func valuesOf(f *policy.Field) string {
	switch f.Control {
	case policy.Switch:
		return "true, false"
	case policy.OneOf:
		return f.ChoiceList()
	case policy.Text:
		return "Text"
	case policy.ModelSpec:
		return "A model"
	}
	return strings.Join([]string{prose.Number(f.Min), prose.Number(f.Max)}, "–")
}
