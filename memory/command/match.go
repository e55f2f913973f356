package command

import (
	"slices"
	"strings"

	"github.com/sergi/go-diff/diffmatchpatch"

	"memplay/memory/conversation"
)

// matcher finds out what an answer kept, dropped, rewrote and added.
type matcher struct {
	// symbols has one for each identity, since the library compares texts.
	symbols map[identity]rune
	// texts has the messages that were added or rewritten, so that later prompts share them and their token counts.
	texts map[ownText]*conversation.Message
}

// identity is the same for a message and any rewrite of it that can be told for sure, which is one that has the id of its call.
type identity struct {
	role         conversation.Role
	callID, text string
}

type ownText struct {
	identity
	text string
}

func newMatcher() matcher {
	return matcher{symbols: map[identity]rune{}, texts: map[ownText]*conversation.Message{}}
}

func identityOf(m conversation.ChatMessage) identity {
	id := m.CallID
	if calls := m.Calls(); len(calls) > 0 {
		id = calls[0].ID
	}
	if id != "" {
		return identity{role: m.Role, callID: id}
	}
	return identity{role: m.Role, text: m.Content}
}

// stretches describes some messages by the history that they came from.
func (m matcher) stretches(history conversation.Transcript, sent []conversation.ChatMessage) (all []conversation.Stretch) {
	said := make([]conversation.ChatMessage, len(history))
	for i, message := range history {
		said[i] = asSent(message)
	}
	sources := m.sources(said, sent)
	addRewrites(sources, said, sent)
	end := 0
	for i, source := range sources {
		last := len(all) - 1
		if source != added {
			sent[i].ToolName = said[source].ToolName // a result that is read alone lacks it
		}
		switch {
		case source == added:
			all = append(all, conversation.Stretch{From: end, To: end, Text: m.shared(sent[i])})
			continue
		case !isUnchanged(said[source], sent[i]):
			all = append(all, conversation.Stretch{From: source, To: source + 1, Text: m.shared(sent[i])})
		case last >= 0 && all[last].Text == nil && end == source:
			all[last].To++
		default:
			all = append(all, conversation.Stretch{From: source, To: source + 1})
		}
		end = source + 1
	}
	return all
}

// added is the source of a message that stands for none that was said.
const added = -1

// sources gives each sent message the index of the one with its identity, keeping their order. It works from the end,
// so that of two messages that say the same it takes the later.
func (m matcher) sources(said, sent []conversation.ChatMessage) []int {
	sources := slices.Repeat([]int{added}, len(sent))
	differ := diffmatchpatch.New()
	differ.DiffTimeout = 0 // so that the result does not depend on the machine's speed
	from, to := len(said), len(sent)
	for _, diff := range differ.DiffMainRunes(m.backwards(said), m.backwards(sent), false) {
		for range diff.Text {
			if diff.Type != diffmatchpatch.DiffInsert {
				from--
			}
			if diff.Type != diffmatchpatch.DiffDelete {
				to--
			}
			if diff.Type == diffmatchpatch.DiffEqual {
				sources[to] = from
			}
		}
	}
	return sources
}

func (m matcher) backwards(messages []conversation.ChatMessage) (symbols []rune) {
	const firstSymbol = 0x10000 // every character from here on is valid
	for _, message := range slices.Backward(messages) {
		id := identityOf(message)
		if m.symbols[id] == 0 {
			m.symbols[id] = firstSymbol + rune(len(m.symbols))
		}
		symbols = append(symbols, m.symbols[id])
	}
	return symbols
}

// addRewrites gives a source to each message that has none, if one that was left out between its neighbours looks like it.
func addRewrites(sources []int, said, sent []conversation.ChatMessage) {
	lowest := make([]int, len(sources)+1)
	for i, source := range sources {
		lowest[i+1] = max(lowest[i], source+1)
	}
	end := len(said)
	for i := range slices.Backward(sources) {
		for candidate := end - 1; sources[i] == added && candidate >= lowest[i]; candidate-- {
			if isRewriteOf(sent[i], said[candidate]) {
				sources[i] = candidate
			}
		}
		if sources[i] != added {
			end = sources[i]
		}
	}
}

// isRewriteOf reports whether a message starts as another does, or has it as its last words.
func isRewriteOf(sent, said conversation.ChatMessage) bool {
	const opening = 20
	sharesCall := slices.ContainsFunc(sent.Calls(), func(call conversation.ToolCall) bool { return slices.Contains(said.Calls(), call) })
	text := strings.TrimSpace(said.Content)
	isAlike := text != "" && (strings.HasPrefix(sent.Content, text[:min(len(text), opening)]) || strings.HasSuffix(sent.Content, text))
	return sent.Role == said.Role && sent.Role != conversation.Tool && (sharesCall || isAlike)
}

func isUnchanged(said, sent conversation.ChatMessage) bool {
	isSameText := said.Content == sent.Content || strings.TrimSpace(said.Content)+strings.TrimSpace(sent.Content) == ""
	return isSameText && slices.Equal(said.Calls(), sent.Calls())
}

func (m matcher) shared(sent conversation.ChatMessage) *conversation.Message {
	message := sent.Message()
	key := ownText{identity: identityOf(sent), text: message.Readable()}
	if m.texts[key] == nil {
		m.texts[key] = message
	}
	return m.texts[key]
}
