package web_test

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"memplay/memory/lab"
	"memplay/memory/memtest/verify"
)

func (b *tab) laterChat(number int) {
	b.t.Helper()
	b.doubleClick("#later-chat")
	b.sees(fmt.Sprint("#chat-", number), "")
	b.idle()
}

func TestBrowserTellsAFactChangesItAndSeesThePoliciesDiffer(t *testing.T) {
	t.Parallel()
	b := newServer(t).open("/")
	b.lacks("#later-chat, #across, #toggle-saved")
	b.say("i live in leeds")
	b.laterChat(2)
	b.sees("#across-note", "Nothing from an earlier chat")
	b.click("#toggle-saved")
	b.sees("#memories", "i live in leeds")
	b.say("my cat is called miso")
	b.laterChat(3)
	b.say("just moved to york")
	b.sees("#memory-0 .fate", "closed on")
	b.laterChat(4)
	b.say("where did i live before")
	b.sees("#memory-0", "✓ sent")
	b.audit("memory across chats")

	b.follow("#to-compare", "#lanes")
	for lane, want := range map[string]string{"b": "leeds undated", "c": "undated", "d": "leeds"} {
		const script = `(text => [text.includes("leeds") && "leeds", !text.includes("only until") && "undated"].filter(Boolean).join(" "))(
			document.querySelectorAll(".part.part-saved")[%d].textContent)`
		verify.Equal(t, eval[string](b, fmt.Sprintf(script, lane[0]-'a')), want)
	}
	b.fitsAPhone()
}

func TestBrowserEditsDeletesAndForgets(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	s.create(`"saved": "dated", "past_chats": 200`, "I owe money to Vinnie.", "I live in Ghent.")
	s.later("Who do I owe?")
	b := s.open("/chats/c")
	b.click("#memory-1 .edit-memory")
	b.fill("#memory-input", "I live in Bruges.")
	b.click("#save-memory")
	b.sees("#memory-1", "Bruges")
	b.until(`(window.confirm = () => true)`)
	b.click("#memory-0 .delete-memory")
	b.lacks("#memory-0")

	b.click("#open-forget")
	b.fill("#forget-phrase", "vinnie"+kb.Enter)
	b.sees("#survivals", "Memories that were changed or deleted")
	b.audit("where a phrase survives")
	b.click("#forget")
	b.sees("#survivals", "has been removed")
	b.closeSheet()
	b.reload()
	b.sees("#memories", "Bruges")
	b.until(`!/vinnie/i.test(document.documentElement.innerHTML)`)
	b.fitsAPhone()
}

func TestAPastTurnKeepsItsPromptAndEditsOutlastSettingsAndExports(t *testing.T) {
	s := newServer(t)
	s.create(`"saved": "dated"`, "I live in Ghent.", "I keep bees.")
	asked := s.later("Where do I live?")
	s.submit("PUT", "/chats/c/memories", "old", "I live in Ghent.", "text", "I live in Bruges.")
	s.submit("PUT", "/chats/c/memories", "old", "I keep bees.")
	verify.Equal(t, s.submit("PUT", "/chats/c/memories", "old", "I keep bees.").StatusCode, http.StatusConflict)
	for _, settings := range []string{`"saved": "off"`, `"saved": "add", "strategy": "none"`} {
		call[session](s, http.StatusOK, "PATCH", "/api/sessions/c", `{"settings": {`+settings+`}}`)
	}
	verify.Equal(t, s.saved(), []string{"user: I live in Bruges."})
	verify.Equal(t, s.do("GET", "/chats/c/prompt?turn=3", "").body, asked.Prompt.Text)

	for range 2 { // in the middle of a chat, and at the start of an empty one
		exported := s.do("GET", "/api/sessions/c/export", "").body
		again := call[session](s, http.StatusCreated, "POST", "/api/import", exported)
		wantIn(t, exported, []string{`"chats"`}, "next_chat")
		verify.Equal(t, again.Memory.Chat, s.session().Memory.Chat)
		verify.Equal(t, again.Memory.Saved[0].Text, "I live in Bruges.")
		s.later()
	}
}

func TestUndoAndDeletingAChatRetractWhatCameFromThem(t *testing.T) {
	s := newServer(t)
	s.create(`"saved": "overwrite", "past_chats": 300`, "I live in Leeds.")
	s.later("I moved to York.")
	s.submit("POST", "/chats/c/undo", "turn", "2")
	verify.Equal(t, s.saved(), []string{"user: I live in Leeds."})
	s.turn("I moved to Hull.")
	s.later("I keep bees.")
	s.submit("DELETE", "/chats/c/chats/2")
	wantIn(t, s.later("Where do I live?").Prompt.Text, []string{"Leeds", "bees"}, "York", "Hull")
	verify.Equal(t, s.session().Memory.Chat, 3)
}

func TestWhyFollowsEditsFailuresAndStaleValues(t *testing.T) {
	s := newServer(t)
	s.create(`"saved": "add"`, "hi im Ines, i live in leeds and i work at tesco")
	s.later("where do i work")
	wantIn(t, s.page("/chats/c/turns/2/why").Text(), []string{"Track “tesco”"}, "Track “Ines”")
	s.later("i moved to york")
	s.later("where do i live")
	verify.Equal(t, s.page("/chats/c/turns/4/why").Find(`[name=forbid]`).AttrOr("value", ""), "leeds")

	s = newServer(t)
	s.create(`"saved": "dated"`, "i live in leeds")
	s.submit("PUT", "/chats/c/memories", "old", "i live in leeds", "text", "i live in hull")
	s.later("where do i live")
	wantIn(t, s.page("/chats/c/turns/2/why").Text(), []string{"the reply has “hull”"})
	wantIn(t, s.page("/chats/c/export?format=markdown").Text(), []string{"# Chat 2 · ", "- i live in hull"})

	s = newServer(t)
	s.provider.Proposes("Sorry?")
	s.create(savedByProvider, "i like kayaks")
	s.later("do i like kayaks")
	wantIn(t, s.page("/chats/c/turns/2/why").Text(), []string{"not read yet", "Catch up"})
}

func TestWhyItDidNotKnowNamesTheCause(t *testing.T) {
	const bees, leeds = "I keep bees.", "I live in Leeds."
	for _, tc := range []struct{ settings, first, second, question, want string }{
		{`"saved": "off"`, bees, "Hi", "What do I keep?", "in an earlier chat"},
		{`"saved": "add"`, "The harbour freezes.", "Hi", "Does the harbour freeze?", "never saved"},
		{`"saved": "overwrite"`, "I live in Leeds near the canal.", "I moved to York.", "Which canal is near me?", "overwritten"},
		{`"saved": "dated"`, "I live in Leeds near the canal.", "I moved to York.", "Which canal is near me?", "wrongly closed"},
		{`"saved": "add", "saved_limit": 12`, bees, "Hi", "What do I keep?", "over the budget"},
		{`"past_chats": 34`, "My bees make honey in the old orchard.", "Bees, bees and honey!", "Where do my bees make honey?", "outranked"},
		{`"saved": "add"`, leeds, "I moved to York.", "Where do I live?", "a stale value too: “I live in Leeds.”"},
	} {
		s := newServer(t)
		s.create(tc.settings, tc.first)
		s.later(tc.second)
		s.later(tc.question)
		if text := strings.ToLower(s.page("/chats/c/turns/3/why").Text()); !strings.Contains(text, strings.ToLower(tc.want)) {
			t.Errorf("%s: want %q in %s", tc.settings, tc.want, text)
		}
	}
}

func TestAnExportOfManyConversationsImportsAsOnePerson(t *testing.T) {
	const file = `[
		{"name": "Later", "created_at": "2026-04-11T18:30:00Z", "chat_messages": [{"sender": "human", "text": "I moved to York."}, {"sender": "assistant", "text": "Fine."}]},
		{"name": "Empty", "chat_messages": []},
		{"name": "First", "created_at": "2026-03-02T09:00:00Z", "chat_messages": [{"sender": "human", "text": "I live in Leeds."}]}]`
	s := newServer(t)
	id := call[session](s, http.StatusCreated, "POST", "/api/import?as_person=true", file).ID
	call[session](s, http.StatusOK, "PATCH", "/api/sessions/"+id, `{"settings": {"saved": "dated"}}`)
	turn := call[lab.TurnJSON](s, http.StatusOK, "POST", "/api/sessions/"+id+"/turns", `{"input": "Where did I live before?"}`)
	wantIn(t, turn.Prompt.Text, []string{"Said on 11 Apr 2026:\n“I moved to York.”\nSo only until 11 Apr 2026:\n“I live in Leeds.”"})
	verify.Equal(t, turn.Memory.Chat, 3)
}

func TestRealModelSavesAMemoryForALaterChat(t *testing.T) {
	s := onRealModel(t, `"strategy": "buffer"`)
	// The call's prompt has the message's date. A chat that is dated far ahead keeps that, and so the answer, the same on every run.
	const file = `{"settings": %s, "chats": [{"time": "2090-03-02T09:00:00Z", "open": true, "messages": [{"role": "user", "content": "I live in Braga."},
		{"role": "assistant", "content": "Noted."}]}]}`
	settings := fmt.Sprintf(`{"model": %q, "saved": "dated", "summary_temperature": 0, "max_reply": 20}`, os.Getenv("MEMPLAY_TEST_MODEL"))
	path := "/api/sessions/" + call[session](s, http.StatusCreated, "POST", "/api/import", fmt.Sprintf(file, settings)).ID
	caughtUp := call[session](s, http.StatusOK, "PATCH", path, `{"confirm": true}`)
	t.Logf("%s %+v", caughtUp.Warning, caughtUp.Memory.Saved)
	call[session](s, http.StatusOK, "POST", path+"/chats", "")
	turn := call[lab.TurnJSON](s, http.StatusOK, "POST", path+"/turns", `{"input": "Where do I live?"}`)
	wantIn(t, turn.Prompt.Text, []string{"Saved memories", "Braga"})
	verify.Equal(t, turn.Calls[1].Model, os.Getenv("MEMPLAY_TEST_MODEL"))
}
