package conversation

// ToolsAsText writes every call and result into the text of its message, for a model that takes no tools.
// Messages of one role that then stand side by side are joined.
func ToolsAsText(messages []ChatMessage) (plain []ChatMessage) {
	for _, m := range messages {
		next := ChatMessage{Role: m.Role, Content: withCalls(m.Content, m.Calls())}
		if m.Role == Tool {
			next = ChatMessage{Role: User, Content: "[result: " + m.Content + "]"}
		}
		if n := len(plain); n > 0 && plain[n-1].Role == next.Role {
			plain[n-1].Content += "\n\n" + next.Content
		} else {
			plain = append(plain, next)
		}
	}
	return plain
}

// UnpairedToolsAsText is ToolsAsText for just those calls and results that a provider would refuse for want of their other half.
func UnpairedToolsAsText(messages []ChatMessage) (mended []ChatMessage) {
	for _, group := range toolGroups(messages) {
		if calls, results := unpaired(group); len(calls)+len(results) > 0 {
			group = ToolsAsText(group)
		}
		mended = append(mended, group...)
	}
	return mended
}
