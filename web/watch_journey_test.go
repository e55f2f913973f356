package web_test

import "testing"

func TestBrowserWatchesAnApplication(t *testing.T) {
	t.Parallel()
	s := newDictated(t)
	b := s.open("/")
	b.sees("#line-openai", "OPENAI_BASE_URL=http://"+s.addr+"/watch/v1")
	b.sees("#stored", "The conversations are stored")
	b.audit("watching")

	const booking, rest = "u:My booking is ZX9041. | a:Thank you.", "u:I like the sea. | a:So do I."
	s.play("", booking)
	b.sees("#message-2", "Thank you.")
	b.ready()
	b.sees("#policy-text", "no policy to name yet")

	s.play("", booking+" | "+rest)
	b.sees("#message-4", "So do I.")
	s.play("", rest+" | u:Cancel it. | a:I have cancelled ZX9041.")
	b.sees("#request-changes", "Left the prompt: 2 messages")
	b.sees("#cache-break", "cached prefix broke here")
	b.sees("#lost-needs", "ZX9041")
	b.sees("#message-6", "lost need: ZX9041")
	b.sees("#policy", "OpenAI Agents: session limit · keep 2")
	b.audit("watching")

	b.choose("#strategy", "buffer")
	b.sees("#prompt", "My booking is ZX9041.")
	b.choose("#strategy", "recorded")
	b.sees("#lost-needs", "ZX9041")

	b.follow("#to-compare", "#lanes")
	b.sees("#a-strategy", "recorded")
	b.sees("#a-loss", "ZX9041")
	b.sees("#b-loss", "None of these is lost")
	b.choose("#b-strategy", "none")
	b.sees("#b-loss", "ZX9041")
	s.play("", "u:Cancel it. | a:I have cancelled ZX9041. | u:Thanks. | a:You are welcome.")
	b.sees("#turn-bar", "of 4")
	b.sees("#b-strategy", "none")
	b.audit("comparing with what was recorded")

	b.follow("#to-tune", "#best")
	b.sees("#against-current", "Against what was recorded")
	b.sees("#current-point", "")

	s.play("", firstTurn)
	b.follow("#to-watch", "#conversations")
	b.sees("#conversations", "2 watched conversations")
	b.follow("#tune-all", "#best")
	b.sees("#collection", "2 conversations")
	b.sees("#risks", "miss the target with 0 of")
	for _, page := range []string{"/watching", "/chats/" + s.sessions()[0].ID, "/chats/" + s.sessions()[0].ID + "/compare"} {
		b.visit("http://" + s.addr + page)
		b.fitsAPhone()
	}
}
