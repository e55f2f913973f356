package handlers

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"memplay/memory"
	"memplay/memory/chat"
	"memplay/memory/policy"
	"memplay/views/playground"
	"memplay/views/ui"
)

// SummaryEditor opens the summary for editing.
func (h *Handlers) SummaryEditor(c echo.Context) error {
	p, err := h.ownPlayground(c)
	if err != nil {
		return err
	}
	return render(c, http.StatusOK, playground.SummaryEditor(p))
}

// EditSummary saves a summary written by hand.
func (h *Handlers) EditSummary(c echo.Context) error {
	values, err := form(c)
	if err != nil {
		return err
	}
	covers, err := formNumber(c, "covers")
	if err != nil {
		return err
	}
	edited, err := h.ifStill(c, chat.Summary).EditSummary(c.Request().Context(), chatID(c), values.Get("text"), covers)
	if err != nil {
		return h.offerToOverwrite(c, err, chat.Summary, playground.SummaryConflict)
	}
	return render(c, http.StatusOK, ui.CloseSheet(), playground.Panels(h.showAndShare(edited, viewOfNextPrompt(c))))
}

// DiscardEdits rebuilds the summary without the edits made by hand.
func (h *Handlers) DiscardEdits(c echo.Context) error {
	rebuilt, err := h.ifStill(c, chat.Summary).DiscardEdits(c.Request().Context(), chatID(c))
	if err != nil {
		return err
	}
	return h.update(c, rebuilt)
}

// SummaryCall opens the call that wrote the summary on show.
func (h *Handlers) SummaryCall(c echo.Context) error {
	p, err := h.requestedPlayground(c)
	if err != nil {
		return err
	}
	m := p.Memory()
	if sent := p.Sent(); sent != nil {
		if charge, found := p.Chat.WatchedSummaryCharge(sent); found {
			return render(c, http.StatusOK, playground.SummaryCall(charge))
		}
	}
	if !m.Summary.MadeCall() || policy.FollowsRecordedCuts(m.Settings) {
		return memory.InputError("no call wrote this summary; reload to see the chat as it is now")
	}
	charge := chat.UpdateCharge(m, m.Summary, chat.InTurn)
	if m.Summary.Inline {
		charge = chat.StepCharge(p.Chat.History[m.Transcript.TurnsBefore(m.Summary.To)-1], 0)
	}
	return render(c, http.StatusOK, playground.SummaryCall(charge))
}

// PreviewSummary shows the next summary, as far as that costs nothing.
func (h *Handlers) PreviewSummary(c echo.Context) error {
	current, err := h.chat(c)
	if err != nil {
		return err
	}
	preview, err := h.chats.Preview(c.Request().Context(), current)
	if err != nil {
		return err
	}
	p := h.showAndShare(current, viewOfPresent(c))
	return render(c, http.StatusOK, playground.SummaryPreview(p, preview), playground.Panels(p))
}

// WritePreview has a real model write the next summary, as a job that can be stopped, and shows it.
func (h *Handlers) WritePreview(c echo.Context) error {
	ctx, out, end := h.startJob(c)
	defer end()
	out.view = viewOfPresent(c)
	out.progress("previewing", "Waiting for the model…", 0, 0)

	current, written, err := h.chats.NextSummary(ctx, chatID(c))
	if err != nil || written == nil {
		out.showLatest(chatID(c), h.ended(c, "previewing", err))
		return nil
	}
	out.show(current, playground.PreviewWritten(written))
	return nil
}
