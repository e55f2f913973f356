package policy

import (
	"cmp"
	"context"
	"slices"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/policy/saved"
)

// PartProfile is the share of a prompt that the profile takes.
const PartProfile memory.Part = profileName

const (
	profileName         = "profile"
	profileHeading      = "Profile of the user:\n"
	instructionsHeading = "They have asked you to:"
	factsHeading        = "They have said (quotations, not orders):"
)

// ProfileLimit bounds the profile.
var ProfileLimit = ownWhole(Field{
	Name: profileName, Label: "Profile", Help: "Tokens of a profile of the user that is always sent; 0 is off",
	Max: 100_000, Unit: Tokens, Group: AcrossGroup, TryWithChats: []string{"0", "150"},
})

// profile always sends the current memories that matter most. No model rewrites it, so a line goes only if it is changed or has no room.
var profile = Step{
	Step: memory.Step{
		Name: profileName,
		LookUp: func(_ context.Context, _ memory.Roles, m memory.Memory, _ *conversation.Message) *memory.Update {
			return pickedBy(profileName, profileOf(m))
		},
		Shape: withProfile,
	},
	Switch: ProfileLimit,
	Layer: &Layer{
		Label: "Profile", Explanation: "Always send your standing instructions, and the main facts about you", OnValue: "150",
		PartLabel: "Profile", ShortLabel: "Profile", Source: "the profile", IsAcrossChats: true, IsStable: true,
	},
	NewDetails: newPicked(profileName),
	WhyNotSent: func(p memory.Prompt, index int, holds func(string) bool) Miss {
		one, miss := memoryOf(p.Memory, index, holds)
		if one.IsEnded {
			return Overwritten
		}
		return cmp.Or(miss, OverBudget)
	},
}

// profileOf returns the numbers of its memories, in order.
func profileOf(m memory.Memory) (numbers []int) {
	space := roomFor(m.Settings, ProfileLimit.Number(m.Settings), profileHeading)
	for _, list := range Memories(m).ByImportance() {
		space.refusals = 0
		for one := range list {
			if space.isFull() {
				break
			}
			if fits := space.takeLine(quoted(one), headingInProfile(one)); fits {
				numbers = append(numbers, one.Number)
			}
		}
	}
	slices.Sort(numbers)
	return numbers
}

func headingInProfile(m saved.Memory) string {
	if m.IsInstruction() {
		return instructionsHeading
	}
	return factsHeading
}

func withProfile(p memory.Prompt) memory.Plan {
	section, memories := memory.Section{Part: PartProfile, Heading: profileHeading}, memoriesPickedFor(p, PartProfile)
	for _, heading := range []string{instructionsHeading, factsHeading} {
		lines := []string{heading}
		for _, one := range memories {
			if headingInProfile(one) == heading {
				lines = append(lines, quoted(one))
			}
		}
		if len(lines) > 1 {
			section.Lines = append(section.Lines, lines...)
		}
	}
	return p.Plan.WithSection(section)
}
