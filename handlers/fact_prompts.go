package handlers

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"memplay/memory"
	"memplay/memory/chat"
	"memplay/memory/lab"
	"memplay/memory/lab/experiment"
	"memplay/views"
)

// subject is the lane in the query, replayed from the cache, or else the chat's own memory.
func (h *Handlers) subject(c echo.Context) (s views.Subject, e *experiment.Experiment, err error) {
	study, e, err := h.study(c)
	if err != nil {
		return s, nil, err
	}
	s.Chat, s.Facts, s.Prices = study.Chat, study.Facts, study.Prices
	lanes, err := views.ParseLanes(c.QueryParams(), s.Chat)
	if err != nil {
		return s, nil, err
	}
	if lanes == nil {
		s.Chat = h.asShown(h.chats, s.Chat)
		s.Timeline, s.Now = experiment.TimelineOf(h.chats, s.Chat), s.Chat.Memory
		return s, e, nil
	}
	replay, err := e.ReplayFromCache(c.Request().Context(), lanes[0])
	s.Lane = &lanes[0]
	s.Timeline, s.Now = replay.Timeline(), replay.Memory
	return s, e, err
}

// turnIn reads the number of one of the chat's turns. Anything else is 0, for the present.
func turnIn(c *chat.Chat, text string) int {
	if turn, _ := strconv.Atoi(text); turn > 0 && turn <= len(c.History) {
		return turn
	}
	return 0
}

// requestIn reads the number of one of a turn's requests. Anything else is 0.
func requestIn(c *chat.Chat, turn int, text string) int {
	if n, _ := strconv.Atoi(text); turn > 0 && n > 0 && n <= len(c.History[turn-1].MadeRequests()) {
		return n
	}
	return 0
}

// subjectOrBroadcast is like subject, but gives a follower the presenter's chat.
func (h *Handlers) subjectOrBroadcast(c echo.Context) (s views.Subject, err error) {
	if !h.follows(c) {
		s, _, err = h.subject(c)
		return s, err
	}
	p, err := h.follower().followed(c)
	if err != nil {
		return s, err
	}
	return p.Subject(), nil
}

// FactPrompt opens a cell of a map of facts.
func (h *Handlers) FactPrompt(c echo.Context) error {
	s, err := h.subjectOrBroadcast(c)
	if err != nil {
		return err
	}
	key, moment, _ := strings.Cut(c.QueryParam("cell"), "-")
	turn, request, _ := strings.Cut(moment, ".")
	i := slices.IndexFunc(s.Facts, func(f *lab.Fact) bool { return f.Key() == key })
	if i < 0 {
		return memory.InputError("that fact is no longer tracked; reload the page")
	}
	at := views.FactAt{Subject: s, Fact: s.Facts[i], Turn: turnIn(s.Chat, turn)}
	at.Request = requestIn(s.Chat, at.Turn, request)
	return render(c, http.StatusOK, views.FactPrompt(at))
}

// Questions offers to put the facts' questions to the model.
func (h *Handlers) Questions(c echo.Context) error {
	s, e, err := h.subject(c)
	if err != nil {
		return err
	}
	s.Facts = lab.AskedAtTheEnd(s.Facts)
	turn := turnIn(s.Chat, c.QueryParam("turn"))
	answers, err := e.KeptAnswers(c.Request().Context(), s.At(turn))
	if err != nil {
		return err
	}
	return render(c, http.StatusOK, views.QuestionsAndAnswers(s, turn, answers))
}

// Answer puts the facts' questions to the model, and streams the answers.
func (h *Handlers) Answer(c echo.Context) error {
	s, e, err := h.subject(c)
	if err != nil {
		return err
	}
	s.Facts = lab.AskedAtTheEnd(s.Facts)
	ctx, out, end := h.startJob(c)
	defer end()

	turn := turnIn(s.Chat, c.QueryParam("turn"))
	answers, err := e.AskProbes(ctx, s.At(turn), announcedCalls(c), func(answers []lab.Answer) {
		if out.due() {
			out.send(views.Answers(s, turn, answers))
			out.progress("asking", fmt.Sprintf("%d of %d answered", len(answers), len(s.Facts)), len(answers), len(s.Facts))
		}
	})
	out.send(views.Answers(s, turn, answers), h.ended(c, "asking", err))
	return nil
}
