package handlers

import (
	"errors"
	"io"
	"mime/multipart"
	"net/http"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"memplay/memory"
	"memplay/memory/chat"
	"memplay/memory/transcript"
	"memplay/views"
)

// maxUpload has room for the largest file and the form around it.
const maxUpload = transcript.MaxFile + 1<<20

// A participant shares one laptop with the room, and so may import less.
const (
	participantUpload   = 20 << 20
	participantMessages = 5000
)

var errTooMuchForARoom = echo.NewHTTPError(http.StatusRequestEntityTooLarge, "in a workshop an import may hold 20 MB and 5,000 messages; for more, run memplay on your own machine")

func (h *Handlers) shares() bool { return h.seat != nil && !h.seat.Presents() }

// limitUpload bounds the request's body, and returns the refusal for one that is too large.
func (h *Handlers) limitUpload(c echo.Context) (refused bool, refusal error) {
	limit, refusal := int64(maxUpload), error(transcript.ErrTooLarge)
	if h.shares() {
		limit, refusal = participantUpload, errTooMuchForARoom
	}
	c.Request().Body = http.MaxBytesReader(c.Response().Writer, c.Request().Body, limit)
	return c.Request().ContentLength > limit, refusal
}

// ImportForm opens the form.
func (h *Handlers) ImportForm(c echo.Context) error {
	return render(c, http.StatusOK, views.ImportForm(h.shares()))
}

// Import makes a chat of an uploaded file or of pasted text. A refusal stands in the form, which keeps what it holds.
func (h *Handlers) Import(c echo.Context) error {
	imported, notices, err := h.importUpload(c)
	if choice, ok := errors.AsType[*transcript.Choice](err); ok {
		return render(c, http.StatusOK, views.ImportChoice(choice))
	}
	if err != nil {
		status, message := describe(err)
		return render(c, status, views.ImportFailed(message))
	}
	return render(c, http.StatusOK, views.Imported(imported, notices))
}

func (h *Handlers) importUpload(c echo.Context) (*chat.Chat, []string, error) {
	refused, tooLarge := h.limitUpload(c)
	if refused {
		return nil, nil, tooLarge
	}
	file, upload, err := c.Request().FormFile("file")
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return nil, nil, tooLarge
	}
	switch {
	case err == nil:
		defer file.Close()
		return h.importFrom(c, file, upload.Filename, c.FormValue("conversation"))
	case errors.Is(err, multipart.ErrMessageTooLarge):
		return nil, nil, memory.InputError("that is too much to paste; save it as a file and choose that")
	case !errors.Is(err, http.ErrMissingFile) && !errors.Is(err, http.ErrNotMultipart):
		return nil, nil, echo.NewHTTPError(http.StatusBadRequest, "the upload cannot be read; try again").WithInternal(err)
	case strings.TrimSpace(c.FormValue("text")) == "":
		return nil, nil, memory.InputError("choose a file or paste a conversation")
	}
	return h.importFrom(c, strings.NewReader(c.FormValue("text")), "", c.FormValue("conversation"))
}

func (h *Handlers) importFrom(c echo.Context, file io.Reader, name, conversation string) (*chat.Chat, []string, error) {
	number, err := strconv.Atoi(conversation)
	if conversation != "" && (err != nil || number < 1) {
		return nil, nil, memory.InputError("conversation must be a whole number, counted from 1")
	}
	scenario, err := transcript.Read(file, number)
	if err != nil {
		return nil, nil, err
	}
	if h.shares() && len(scenario.Transcript) > participantMessages {
		return nil, nil, errTooMuchForARoom
	}
	if number == 0 {
		scenario.NameAfter(name)
	}
	return h.chats.Import(c.Request().Context(), scenario)
}

// ImportSession serves POST /api/import, whose body is the file.
func (h *Handlers) ImportSession(c echo.Context) error {
	if refused, tooLarge := h.limitUpload(c); refused {
		return tooLarge
	}
	imported, notices, err := h.importFrom(c, c.Request().Body, "", c.QueryParam("conversation"))
	if choice, ok := errors.AsType[*transcript.Choice](err); ok {
		return c.JSON(http.StatusBadRequest, errorJSON{Error: choice.Error() + ", with ?conversation=N", Conversations: choice.Listed})
	}
	if err != nil {
		return err
	}
	out := session(imported)
	out.Notices = notices
	return c.JSON(http.StatusCreated, out)
}
