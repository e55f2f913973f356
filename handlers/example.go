package handlers

import (
	"context"
	"fmt"
	"time"

	"github.com/labstack/echo/v4"

	"memplay/memory"
	"memplay/memory/chat"
	"memplay/memory/conversation"
	"memplay/views/playground"
)

// examplePause gives a newcomer time to read each turn.
const examplePause = 1700 * time.Millisecond

// PlayExample plays the example's scripted turns, and then puts its questions to the chat's model.
func (h *Handlers) PlayExample(c echo.Context) error {
	current, err := h.chat(c)
	if err != nil {
		return err
	}
	if len(current.History) > 0 {
		return memory.InputError("the example needs an empty chat; start a new one")
	}
	return h.runJob(c, viewOfSentPrompt(c), "", func(ctx context.Context, s *stream) error {
		if current.Title == "" {
			if _, err := h.chats.Rename(ctx, current.ID, h.config.Example.Title); err != nil {
				return err
			}
		}
		total := h.config.Example.Transcript.Turns() + len(h.config.Example.Probes)
		for turn := 0; ; turn++ {
			played, err := h.playTurn(ctx, s, current, turn)
			if err != nil || turn == total-1 {
				return err
			}
			s.show(played, playground.Working(fmt.Sprintf("Playing the example: turn %d of %d", turn+1, total)))
			if err := pause(ctx, examplePause); err != nil {
				return err
			}
		}
	})
}

func (h *Handlers) playTurn(ctx context.Context, s *stream, c *chat.Chat, turn int) (*chat.Chat, error) {
	script := h.config.Example.Transcript
	if turn >= script.Turns() {
		return s.ask(ctx, c, h.config.Example.Probes[turn-script.Turns()].Question)
	}
	return h.chats.SendScripted(ctx, c.ID, conversation.Transcript(script.Turn(turn+1)).Messages(), &turnProgress{stream: s})
}
