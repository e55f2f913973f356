package handlers

import (
	"cmp"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"memplay/memory"
	"memplay/memory/chat"
	"memplay/memory/formats"
	"memplay/memory/lab/collection"
	"memplay/memory/workshop/lessons"
	"memplay/views/sheets"
	"memplay/views/ui"
)

// A workshop's participants share one machine, so their imports have lower limits.
const (
	participantFile     = 20 << 20
	participantMessages = 5000

	errTooMuchForARoom = memory.LimitError(
		"in a workshop an import may hold 20 MB, packed or unpacked, and 5,000 messages; for more, run memplay on your own machine",
	)
)

// fileLimits are those of what the person may import, and refusal is the error that names them.
func (h *Handlers) fileLimits() (limits formats.Limits, refusal error) {
	if h.isParticipant() {
		return formats.Limits{File: participantFile, Archive: participantFile, Unpacked: participantFile}, errTooMuchForARoom
	}
	return formats.UsualLimits, formats.ErrTooLarge
}

// receive bounds the request's body, and runs read once the person's other uploads are done.
// Whatever finds the file too large, the error names their limit.
func (h *Handlers) receive(c echo.Context, formOverhead int64, read func() error) error {
	limits, refusal := h.fileLimits()
	if c.Request().ContentLength > limits.Archive+formOverhead {
		return refusal
	}
	c.Request().Body = http.MaxBytesReader(c.Response().Writer, c.Request().Body, limits.Archive+formOverhead)
	if h.seat != nil {
		done, err := h.seat.StartUpload(c.Request().Context())
		if err != nil {
			return err
		}
		defer done()
	}
	err := read()
	if _, over := errors.AsType[*http.MaxBytesError](err); over || errors.Is(err, formats.ErrTooLarge) {
		return refusal
	}
	return err
}

// ImportForm opens the form.
func (h *Handlers) ImportForm(c echo.Context) error {
	return render(c, http.StatusOK, sheets.ImportForm(h.isParticipant()))
}

// Import makes a chat or a collection of an uploaded file or of pasted text. An error is shown in the form, which keeps its contents.
func (h *Handlers) Import(c echo.Context) error {
	var (
		imported     importedFile
		collectionID string
	)
	const formOverhead = 1 << 20
	err := h.receive(c, formOverhead, func() error {
		files, err := uploadsIn(c)
		if err != nil {
			return err
		}
		file, err := files[0].Open()
		if err != nil {
			return err
		}
		defer file.Close()
		conversation := c.FormValue("conversation")
		isOfPerson := c.FormValue("as_person") != ""
		if isOfPerson && (len(files) > 1 || conversation == sheets.AllConversations) {
			return memory.InputError("one person's chats come in one file or .zip, and make no collection; untick that box, or choose one file")
		}
		isPackedFolder := conversation == "" && !isOfPerson && !h.isParticipant() && formats.IsPackedFolder(file)
		if len(files) > 1 || conversation == sheets.AllConversations || isPackedFolder {
			collectionID, err = h.importCollection(c, files)
		} else {
			imported, err = h.importFrom(c, file, strings.TrimPrefix(files[0].Name, pastedText), conversation, isOfPerson)
		}
		return err
	})
	if choice, ok := errors.AsType[*formats.Choice](err); ok {
		return render(c, http.StatusOK, sheets.ImportChoice(choice, !h.isParticipant()))
	}
	if err == nil && collectionID != "" {
		return redirect(c, ui.CollectionURL(collectionID))
	}
	return renderImport(c, imported, err)
}

func (h *Handlers) importCollection(c echo.Context, files []formats.File) (id string, err error) {
	if h.isParticipant() {
		return "", errNoCollections
	}
	id, _, err = h.collections.Create(c.Request().Context(), collection.TitleOf(files), files)
	return id, err
}

// ImportExample makes a chat of the bundled conversation with tool calls.
func (h *Handlers) ImportExample(c echo.Context) error {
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
	scenario *formats.Scenario
	notices  []string
}

func (h *Handlers) importScenario(c echo.Context, scenario *formats.Scenario) (importedFile, error) {
	made, notices, err := h.chats.Import(c.Request().Context(), scenario)
	return importedFile{chat: made, scenario: scenario, notices: notices}, err
}

func renderImport(c echo.Context, imported importedFile, err error) error {
	if err != nil {
		status, message := describe(err)
		return render(c, status, sheets.ImportFailed(message))
	}
	return render(c, http.StatusOK, sheets.Imported(imported.chat, imported.scenario.Description(), imported.notices))
}

const pastedText = "Pasted text"

// uploadsIn returns the form's files or else its pasted text.
func uploadsIn(c echo.Context) (files []formats.File, err error) {
	form, err := c.MultipartForm()
	switch {
	case errors.Is(err, multipart.ErrMessageTooLarge):
		return nil, memory.LimitError("that is over the limit of 1,000 files, or of 10 MB for pasted text; save it as a file or a .zip and choose that")
	case err != nil && !errors.Is(err, http.ErrNotMultipart):
		return nil, echo.NewHTTPError(http.StatusBadRequest, "the upload cannot be read; try again").WithInternal(err)
	case err == nil && len(form.File["file"]) > 0:
		// The order decides the halves of a holdout, so it is that of the command line, and not the browser's.
		slices.SortStableFunc(form.File["file"], func(a, b *multipart.FileHeader) int {
			return slices.Compare(strings.Split(pathOf(a), "/"), strings.Split(pathOf(b), "/"))
		})
		for _, upload := range form.File["file"] {
			file := formats.File{Name: pathOf(upload), Open: func() (io.ReadCloser, error) { return upload.Open() }}
			if _, within, isInFolder := strings.Cut(file.Name, "/"); isInFolder {
				files = formats.AppendFromFolder(files, within, file)
			} else {
				files = append(files, file)
			}
		}
		if formats.CountRead(files) == 0 {
			return nil, memory.InputError("none of those files ends in " + strings.Join(formats.Extensions, ", "))
		}
		return files, nil
	case strings.TrimSpace(c.FormValue("text")) == "":
		return nil, memory.InputError("choose a file or paste a conversation")
	}
	open := func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(c.FormValue("text"))), nil }
	return []formats.File{{Name: pastedText, Open: open}}, nil
}

// pathOf keeps the folders in an upload's name, which the standard library takes off. It is only ever shown.
func pathOf(upload *multipart.FileHeader) string {
	_, parameters, _ := mime.ParseMediaType(upload.Header.Get("Content-Disposition")) // the form has been parsed by it
	return cmp.Or(parameters["filename"], upload.Filename)
}

func (h *Handlers) importFrom(c echo.Context, file io.Reader, name, conversation string, isOfPerson bool) (importedFile, error) {
	read := formats.Read
	if isOfPerson {
		read = formats.ReadPerson
	}
	number, err := strconv.Atoi(conversation)
	if conversation != "" && (err != nil || number < 1) {
		return importedFile{}, memory.InputError("conversation must be a whole number, counted from 1")
	}
	limits, _ := h.fileLimits()
	scenario, err := read(file, number, limits)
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
func (h *Handlers) ImportSession(c echo.Context) error {
	var imported importedFile
	err := h.receive(c, 0, func() (err error) {
		imported, err = h.importFrom(c, c.Request().Body, "", c.QueryParam("conversation"), c.QueryParam("as_person") == "true")
		return err
	})
	if choice, ok := errors.AsType[*formats.Choice](err); ok {
		return c.JSON(http.StatusBadRequest, errorJSON{Error: choice.Error() + ", with ?conversation=N", Conversations: choice.Listed})
	}
	if err != nil {
		return err
	}
	out := sessionOf(imported.chat)
	out.Notices = imported.notices
	return c.JSON(http.StatusCreated, importJSON{out, imported.scenario.Format, imported.scenario.ToolCalls()})
}
