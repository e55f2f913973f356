package model

import (
	"fmt"
	"strings"
	"testing"
)

func TestWhatIsALoop(t *testing.T) {
	numbered := func(format string) (text string) {
		for n := 1; n <= 20; n++ {
			text += fmt.Sprintf(format, n)
		}
		return text
	}
	for text, want := range map[string]bool{
		strings.Repeat("The user lives in Leeds. ", 45):      true,
		strings.Repeat("and the user likes tea ", 20):        true,
		numbered("%d. The user likes tea. "):                 true,
		numbered("%d) The user likes tea\n"):                 true,
		numbered("The user asked about order %d. "):          false,
		numbered("The user asked if order %d was shipped. "): false,
		"The user is Ana. She likes tea. She likes tea.":     false,
	} {
		if got := isLooping(text); got != want {
			t.Errorf("got %v for %.60q", got, text)
		}
	}
}
