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
	"memplay/memory/lab/inspection"
	"memplay/views/facts"
	"memplay/views/prompts"
)

// subject is the lane in the query, replayed from the cache, or else the chat's own memory.
func (h *Handlers) subject(c echo.Context) (s inspection.Subject, e *experiment.Experiment, err error) {
	study, e, err := h.study(c)
	if err != nil {
		return s, nil, err
	}
	s.Chat, s.Facts, s.Prices = study.Chat, study.Facts, study.Prices
	lanes, err := facts.ParseLanes(c.QueryParams(), s.Chat)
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
func (h *Handlers) subjectOrBroadcast(c echo.Context) (s inspection.Subject, err error) {
	if !h.follows(c) {
		s, _, err = h.subject(c)
		return s, err
	}
	p, err := h.follower().followed(c)
	if err != nil {
		return s, err
	}
	return inspection.OwnSubject(p.Chat, p.Timeline), nil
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
	at := lab.Moment{Turn: turnIn(s.Chat, turn)}
	at.Request = requestIn(s.Chat, at.Turn, request)
	return render(c, http.StatusOK, facts.CellSheet(s.Cell(c.Request().Context(), s.Facts[i], at)))
}

// questions has those of the subject's facts that can be asked, after the turn that the query names.
func (h *Handlers) questions(c echo.Context) (facts.Answers, *experiment.Experiment, error) {
	s, e, err := h.subject(c)
	if err != nil {
		return facts.Answers{}, nil, err
	}
	s.Facts = lab.AskedAtTheEnd(s.Facts)
	turn := turnIn(s.Chat, c.QueryParam("turn"))
	return facts.Answers{Subject: s, Turn: turn, Where: s.Locate(c.Request().Context(), turn)}, e, nil
}

// Questions offers to put the facts' questions to the model.
func (h *Handlers) Questions(c echo.Context) error {
	v, e, err := h.questions(c)
	if err != nil {
		return err
	}
	if v.Given, err = e.KeptAnswers(c.Request().Context(), v.At(v.Turn)); err != nil {
		return err
	}
	return render(c, http.StatusOK, facts.Questions(v))
}

// Answer puts the facts' questions to the model, and streams the answers.
func (h *Handlers) Answer(c echo.Context) error {
	v, e, err := h.questions(c)
	if err != nil {
		return err
	}
	ctx, out, end := h.startJob(c)
	defer end()

	v.Given, err = e.AskProbes(ctx, v.At(v.Turn), announcedCalls(c), func(soFar []lab.Answer) {
		if out.due() {
			v.Given = soFar
			out.send(facts.AnswersChanged(v))
			out.progress("asking", fmt.Sprintf("%d of %d answered", len(soFar), len(v.Facts)), len(soFar), len(v.Facts))
		}
	})
	out.send(facts.AnswersChanged(v), h.ended(c, "asking", err))
	return nil
}

// Result opens a shortened result beside its original.
func (h *Handlers) Result(c echo.Context) error {
	s, err := h.subjectOrBroadcast(c)
	if err != nil {
		return err
	}
	at := lab.Moment{Turn: turnIn(s.Chat, c.QueryParam("turn"))}
	at.Request = requestIn(s.Chat, at.Turn, c.QueryParam("request"))
	index, _ := strconv.Atoi(c.QueryParam("message")) // anything else is 0, the first input
	result, err := s.ResultAt(at, index)
	if err != nil {
		return err
	}
	return render(c, http.StatusOK, prompts.ResultSheet(result))
}
