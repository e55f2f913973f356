// Package saved holds the memories that a model has taken from a person's messages. The model only proposes them. Code decides what
// each replaces, and keeps every one, so that all policies for a changed fact are views of the same store and share its calls.
package saved

import (
	"slices"
	"strconv"
	"strings"
)

// User is the subject of what the user says of themselves, and Instruction the attribute of how they want to be answered.
const (
	User        = "user"
	Instruction = "instruction"
)

// CoreAttributes say who someone is, so a profile has room for them before any others.
var CoreAttributes = []string{"name", "age", "home", "job", "employer", "health", "diet"}

// Proposal is one fact to save.
type Proposal struct {
	// Subject is whom it is about, and Attribute what. Both are in lower case.
	Subject, Attribute string
	// Changes is true if it takes the place of an earlier fact with the same subject and attribute.
	Changes bool
	Text    string
	// Source is the index of the message that it comes from.
	Source int
}

const (
	separator = " | "
	isNew     = "new"
	isChange  = "changed"
)

// Line is the proposal as a model writes it.
func (p Proposal) Line() string {
	kind := isNew
	if p.Changes {
		kind = isChange
	}
	return strings.Join([]string{p.Subject, p.Attribute, kind, p.Text}, separator) + "\n"
}

// ParseLines reads those that a model has written, and skips any of another form. It allows for a table or a list, and for a missing kind.
func ParseLines(text string) (proposals []Proposal) {
	for line := range strings.Lines(text) {
		fields := strings.SplitN(strings.Trim(line, "|-*• \t\r\n"), "|", 4)
		if len(fields) < 3 {
			continue
		}
		label := func(i int) string { return strings.ToLower(strings.Trim(fields[i], "*`0123456789. \t")) }
		p := Proposal{Subject: label(0), Attribute: label(1), Changes: label(2) == isChange, Text: strings.Join(strings.Fields(fields[len(fields)-1]), " ")}
		if slices.Contains([]string{"i", "me", "the user", "human"}, p.Subject) {
			p.Subject = User
		}
		if p.Text != "" && p.Subject != "subject" && p.Text != isNew && p.Text != isChange {
			proposals = append(proposals, p)
		}
	}
	return proposals
}

// Stored writes proposals as the text of an update, which is part of the stored format.
func Stored(proposals []Proposal) string {
	var lines strings.Builder
	for _, p := range proposals {
		lines.WriteString(strconv.Itoa(p.Source) + separator + p.Line())
	}
	return lines.String()
}

// ParseStored reads what Stored wrote.
func ParseStored(text string) (proposals []Proposal) {
	for line := range strings.Lines(text) {
		if fields := strings.SplitN(strings.TrimSuffix(line, "\n"), separator, 5); len(fields) == 5 {
			source, _ := strconv.Atoi(fields[0]) // Stored wrote it
			proposals = append(proposals, Proposal{Source: source, Subject: fields[1], Attribute: fields[2], Changes: fields[3] == isChange, Text: fields[4]})
		}
	}
	return proposals
}

// IsInstruction reports whether it says how the user wants to be answered.
func (p Proposal) IsInstruction() bool { return p.Subject == User && p.Attribute == Instruction }

// importances is the number of values that importance has.
const importances = 4

// importance is 0 for what a profile needs most.
func (p Proposal) importance() int {
	switch {
	case p.IsInstruction():
		return 0
	case p.Subject != User:
		return 3
	case slices.Contains(CoreAttributes, p.Attribute):
		return 1
	}
	return 2
}
