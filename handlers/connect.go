package handlers

import (
	"cmp"
	"net/http"

	"github.com/labstack/echo/v4"

	"memplay/memory/chat"
	"memplay/memory/model"
	"memplay/views/playground"
	"memplay/views/sheets"
	"memplay/views/ui"
)

func (h *Handlers) connection(c echo.Context) (sheets.Connection, error) {
	current, err := h.chat(c)
	if err != nil {
		return sheets.Connection{}, err
	}
	v := sheets.Connection{
		Chat: current, Models: h.chats.Models(), InWorkshop: h.config.Room != nil, ForEmbedder: c.QueryParam("for") == "embedder",
		Sources: h.connector.Sources(), Listings: h.connector.Listings(), Choice: h.connector.Suggest(current.Settings),
	}
	if v.ForEmbedder {
		v.Choice.Model = current.Settings.Model
	}
	return v, nil
}

// ConnectForm opens the sheet. It contacts nothing.
func (h *Handlers) ConnectForm(c echo.Context) error {
	v, err := h.connection(c)
	if err != nil {
		return err
	}
	return render(c, http.StatusOK, sheets.ConnectSheet(v))
}

// ListLocalModels looks for model servers on this machine.
func (h *Handlers) ListLocalModels(c echo.Context) error {
	if err := h.connector.ListLocal(c.Request().Context()); err != nil {
		return err
	}
	v, err := h.connection(c)
	if err != nil {
		return err
	}
	return render(c, http.StatusOK, sheets.ModelsListed(v))
}

// ListHostedModels asks a provider for its models, with the key in the form.
func (h *Handlers) ListHostedModels(c echo.Context) error {
	// A key in the query is not read, because addresses end up in logs and histories.
	err := h.connector.ListHosted(c.Request().Context(), c.FormValue("provider"), c.Request().PostFormValue("key"))
	if err != nil {
		return render(c, http.StatusOK, ui.Ended("hosted-failure", failureMessage(err)))
	}
	v, err := h.connection(c)
	if err != nil {
		return err
	}
	return render(c, http.StatusOK, sheets.ModelsListed(v), ui.Ended("hosted-failure", ""))
}

// PullModel streams a download into Ollama.
func (h *Handlers) PullModel(c echo.Context) error {
	name := c.FormValue("name")
	ctx, out, end := h.startJob(c)
	defer end()
	out.send(sheets.Pulling(out.job, name, model.PullProgress{}))
	download, pullErr := h.connector.Pull(ctx, name, func(p model.PullProgress) {
		if p.Total > 0 && out.due() {
			out.send(sheets.Pulling(out.job, name, p))
		}
	})
	v, err := h.connection(c)
	v.Choice = download.ChosenIn(v.Choice)
	if err := cmp.Or(pullErr, err); err != nil {
		out.send(ui.Ended("pulling", failureMessage(err)))
		return nil
	}
	out.send(sheets.ModelsListed(v), ui.Ended("pulling", ""))
	return nil
}

// UseModels tests the models that the form names, and gives them to the chat if all of them work.
func (h *Handlers) UseModels(c echo.Context) error {
	if _, err := h.chat(c); err != nil {
		return err
	}
	choice := chat.ModelChoice{Model: c.FormValue("model"), Summarizer: c.FormValue("summarizer"), Embedder: c.FormValue("embedder")}
	ctx, out, end := h.startJob(c)
	defer end()
	calls, err := h.connector.Use(ctx, h.chats, chatID(c), choice, func(spec string) {
		out.progress("testing", "Testing "+spec+", which may have to be loaded first…", 0, 0)
	})
	changed, getErr := h.chats.Get(h.ctx, chatID(c))
	if err := cmp.Or(err, getErr); err != nil {
		out.send(ui.Ended("testing", failureMessage(err)))
		return nil
	}
	out.send(playground.SettingsChanged(h.showAndShare(changed, viewOfPresent(c))), playground.Working(""), sheets.Connected(calls))
	return nil
}
