package saved

import (
	"memplay/memory/conversation"
)

// CorrectionsWithout returns those that still have a memory to correct once the messages [from, to) have gone,
// by the index of the message that they follow. The others would keep the words of what has gone.
// It goes by shared words, as the source of a memory does, and so holds whichever settings are on.
func CorrectionsWithout(t conversation.Transcript, from, to int) map[int][]conversation.Correction {
	kept, editStays := map[int][]conversation.Correction{}, map[string]bool{}
	for _, index := range t.CorrectedAt() {
		for _, c := range t[index].Corrections {
			stays, isOfEdit := editStays[c.Old]
			if !isOfEdit {
				before, gone, after := t[:min(from, index)], t[min(from, index):min(to, index)], t[min(to, index):index]
				stays = max(mostShared(c.Old, before), mostShared(c.Old, after)) >= mostShared(c.Old, gone)
			}
			editStays[c.New] = stays
			if stays {
				kept[index] = append(kept[index], c)
			}
		}
	}
	return kept
}

func mostShared(text string, messages []*conversation.Message) (most int) {
	for _, m := range messages {
		if m.Role == conversation.User {
			most = max(most, SharedWords(text, m.Content))
		}
	}
	return most
}
