package handlers

import (
	"cmp"
	"errors"
	"io"
	"mime/multipart"
	"net/http"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"memplay/internal/collection"
	"memplay/memory"
	"memplay/memory/chat"
	"memplay/memory/lessons"
	"memplay/memory/transcript"
	"memplay/views"
)

// A workshop's participants share one machine, so their imports have lower limits.
const (
	participantFile     = 20 << 20
	participantMessages = 5000

	errTooMuchForARoom = memory.LimitError(
		"in a workshop an import may hold 20 MB, packed or unpacked, and 5,000 messages; for more, run memplay on your own machine",
	)
)

// fileLimit is the most bytes that the person may import, and the error that says so.
func (h filePages) fileLimit() (maxBytes int64, refusal error) {
	if h.isParticipant() {
		return participantFile, errTooMuchForARoom
	}
	return transcript.MaxFile, transcript.ErrTooLarge
}

// receive bounds the request's body, and runs read once the person's other uploads are done.
// Whatever finds the file too large, the error names their limit.
func (h filePages) receive(c echo.Context, formOverhead int64, read func() error) error {
	maxBytes, refusal := h.fileLimit()
	if c.Request().ContentLength > maxBytes+formOverhead {
		return refusal
	}
	c.Request().Body = http.MaxBytesReader(c.Response().Writer, c.Request().Body, maxBytes+formOverhead)
	if h.seat != nil {
		done, err := h.seat.StartUpload(c.Request().Context())
		if err != nil {
			return err
		}
		defer done()
	}
	err := read()
	if _, over := errors.AsType[*http.MaxBytesError](err); over || errors.Is(err, transcript.ErrTooLarge) {
		return refusal
	}
	return err
}

// ImportForm opens the form.
func (h filePages) ImportForm(c echo.Context) error {
	return render(c, http.StatusOK, views.ImportForm(h.isParticipant()))
}

// Import makes a chat or a collection of an uploaded file or of pasted text. An error is shown in the form, which keeps its contents.
func (h filePages) Import(c echo.Context) error {
	var (
		imported     importedFile
		collectionID string
	)
	const formOverhead = 1 << 20
	err := h.receive(c, formOverhead, func() error {
		file, name, err := uploadIn(c)
		if err != nil {
			return err
		}
		defer file.Close()
		if c.FormValue("conversation") == views.AllConversations {
			collectionID, err = h.importCollection(c, file, name)
		} else {
			imported, err = h.importFrom(c, file, name, c.FormValue("conversation"))
		}
		return err
	})
	if choice, ok := errors.AsType[*transcript.Choice](err); ok {
		return render(c, http.StatusOK, views.ImportChoiceOrAll(choice, !h.isParticipant()))
	}
	if err == nil && collectionID != "" {
		return redirect(c, views.CollectionURL(collectionID))
	}
	return renderImport(c, imported, err)
}

func (h filePages) importCollection(c echo.Context, file io.Reader, name string) (id string, err error) {
	if h.isParticipant() {
		return "", errNoCollections
	}
	open := func() (io.ReadCloser, error) { return io.NopCloser(file), nil } // a new collection's file is read only once
	return h.collections.Create(c.Request().Context(), collection.File{Name: cmp.Or(name, "Pasted text"), Open: open})
}

// ImportExample makes a chat of the bundled conversation with tool calls.
func (h filePages) ImportExample(c echo.Context) error {
	example, err := lessons.ToolExample()
	if err != nil {
		return err
	}
	imported, err := h.importScenario(c, example)
	return renderImport(c, imported, err)
}

// importedFile is a new chat, with what it was made from and what it lacks of that.
type importedFile struct {
	chat     *chat.Chat
	scenario *transcript.Scenario
	notices  []string
}

func (h filePages) importScenario(c echo.Context, scenario *transcript.Scenario) (importedFile, error) {
	made, notices, err := h.chats.Import(c.Request().Context(), scenario)
	return importedFile{chat: made, scenario: scenario, notices: notices}, err
}

func renderImport(c echo.Context, imported importedFile, err error) error {
	if err != nil {
		status, message := describe(err)
		return render(c, status, views.ImportFailed(message))
	}
	return render(c, http.StatusOK, views.ImportedAs(imported.chat, imported.scenario.Description(), imported.notices))
}

// uploadIn returns the form's file or else its pasted text, which has no name.
func uploadIn(c echo.Context) (content io.ReadCloser, name string, err error) {
	file, upload, err := c.Request().FormFile("file")
	switch {
	case err == nil:
		return file, upload.Filename, nil
	case errors.Is(err, multipart.ErrMessageTooLarge):
		return nil, "", memory.LimitError("that is over the limit of 10 MB for pasted text; save it as a file and choose that")
	case !errors.Is(err, http.ErrMissingFile) && !errors.Is(err, http.ErrNotMultipart):
		return nil, "", echo.NewHTTPError(http.StatusBadRequest, "the upload cannot be read; try again").WithInternal(err)
	case strings.TrimSpace(c.FormValue("text")) == "":
		return nil, "", memory.InputError("choose a file or paste a conversation")
	}
	return io.NopCloser(strings.NewReader(c.FormValue("text"))), "", nil
}

func (h filePages) importFrom(c echo.Context, file io.Reader, name, conversation string) (importedFile, error) {
	number, err := strconv.Atoi(conversation)
	if conversation != "" && (err != nil || number < 1) {
		return importedFile{}, memory.InputError("conversation must be a whole number, counted from 1")
	}
	maxBytes, _ := h.fileLimit()
	scenario, err := transcript.ReadAtMost(file, number, maxBytes)
	if err != nil {
		return importedFile{}, err
	}
	if h.isParticipant() && len(scenario.Transcript) > participantMessages {
		return importedFile{}, errTooMuchForARoom
	}
	if number == 0 {
		scenario.NameAfter(name)
	}
	return h.importScenario(c, scenario)
}

type importJSON struct {
	sessionJSON
	Format    string `json:"format"`
	ToolCalls int    `json:"tool_calls"`
}

// ImportSession serves POST /api/import, whose body is the file.
func (h filePages) ImportSession(c echo.Context) error {
	var imported importedFile
	err := h.receive(c, 0, func() (err error) {
		imported, err = h.importFrom(c, c.Request().Body, "", c.QueryParam("conversation"))
		return err
	})
	if choice, ok := errors.AsType[*transcript.Choice](err); ok {
		return c.JSON(http.StatusBadRequest, errorJSON{Error: choice.Error() + ", with ?conversation=N", Conversations: choice.Listed})
	}
	if err != nil {
		return err
	}
	out := sessionOf(imported.chat)
	out.Notices = imported.notices
	return c.JSON(http.StatusCreated, importJSON{out, imported.scenario.Format, imported.scenario.ToolCalls()})
}
