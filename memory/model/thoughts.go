package model

import "strings"

// thoughtTags are the marks that models put around the reasoning which they write before an answer.
var thoughtTags = []struct{ opening, closing string }{
	{opening: "<think>", closing: "</think>"},
	{opening: "<thought>", closing: "</thought>"},
	{opening: "<thinking>", closing: "</thinking>"},
	{opening: "[THINK]", closing: "[/THINK]"},
}

// withoutThoughts removes that reasoning, even while it is unfinished. A template may put the opening tag in the prompt,
// so a closing tag counts alone, unless it is a word in a sentence.
func withoutThoughts(text string) string {
	start := strings.TrimSpace(text)
	for _, tag := range thoughtTags {
		thoughts, answer, closed := strings.Cut(text, tag.closing)
		opens := strings.HasPrefix(start, tag.opening) || strings.HasPrefix(tag.opening, start)
		closesAlone := closed && !strings.Contains(thoughts, tag.opening) && !isMention(thoughts, answer)
		if opens || closesAlone {
			return answer
		}
	}
	return text
}

// isMention reports whether a tag between two texts is being written about: it follows a space or a quote, and its line goes on.
func isMention(before, after string) bool {
	setApart := strings.TrimRight(before, " `'\"(") != before
	return setApart && after != "" && after[0] != '\n'
}
