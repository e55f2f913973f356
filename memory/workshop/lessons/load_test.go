package lessons

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// manualsLesson is the example in docs/workshop.md.
func manualsLesson(t *testing.T) string {
	t.Helper()
	manual, err := os.ReadFile("../../../docs/workshop.md")
	must(t, err)
	_, lesson, _ := strings.Cut(string(manual), "```yaml\n")
	lesson, _, _ = strings.Cut(lesson, "```")
	return lesson
}

func loadAndRehearse(t *testing.T, tutor Tutor, name, file string) (Course, error) {
	t.Helper()
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, name), []byte(file), 0o600))
	course, err := Load(dir)
	if err == nil {
		err = Rehearse(t.Context(), course, tutor.Chats)
	}
	return course, err
}

func TestATeachersLessonJoinsTheCourse(t *testing.T) {
	tutor, lesson := newTutor(t), manualsLesson(t)
	for name, number := range map[string]int{"1 Fenêtre courte.yml": 17, "窗口.yaml": 17, "03-summary.yaml": 5} {
		theirs, err := loadAndRehearse(t, tutor, name, "\ufeff"+strings.ReplaceAll(lesson, "\n", "\r\n"))
		must(t, err)
		if all := tutor.Course.With(theirs); all[number-1].Title != "A short window" || len(all) != max(16, number) {
			t.Errorf("%s is not lesson %d of %d", name, number, len(all))
		}
	}
	if heads, _ := tutor.Chats.List(t.Context()); len(heads) > 0 {
		t.Errorf("the rehearsal left %v", heads)
	}
}

func TestAMistakeIsReportedByFileAndLine(t *testing.T) {
	tutor, lesson := newTutor(t), manualsLesson(t)
	for _, tc := range [][3]string{
		{lesson, "", "a.yaml: the file is empty"},
		{"title: A short window", "title:", "a.yaml:1: a lesson needs a title"},
		{"minutes: 3", "minutes: few", "a.yaml:3: this must be a whole number"},
		{"k: 1}", "k: -1}", "a.yaml:4: k must be a whole number from 0"},
		{"k: 1}", "summary-limit: 9}", `a.yaml:4: there is no setting "summary-limit"`},
		{"k: 1}", "model: x}", "a.yaml:4: a lesson cannot choose a model"},
		{"go in, and", "go in: and", `a.yaml:6: text with ": " in it needs quotes`},
		{"    watch: window", "\twatch: window", "a.yaml:7: indent with spaces"},
		{"    ask: What", "   ask: What", "a.yaml:12: this line cannot be read; check that it lines up"},
		{`"Noted."}`, `"Noted.}`, "a.yaml:10: a bracket or a quotation mark on this line is never closed"},
		{"reply lacks Miso]", "reply lacks Miso", "a.yaml:14: a bracket"},
		{"hint: Move", `hint: "Move`, "a.yaml:21: a quotation mark on this line is never closed"},
		{"hint: Move", "hint: **Move**", "a.yaml:21: text that starts with * or & needs quotes"},
		{"then: A longer", "then: {next_tokens} is what a longer", "a.yaml:22: this line cannot be read"},
		{"hint: Move", "hint: Mov\xe9", "a.yaml:21: this line has a character that cannot be read"},
		{"minutes: 3", "title: Again", `a.yaml:3: the key "title" is here twice; the first is on line 1`},
		{"challenge:", "---\nchallenge:", "a.yaml:15: a second document starts here"},
		{"{prompt_tokens}", "{Prompt Tokens}", `a.yaml:13: there is no figure "Prompt Tokens"`},
		{"Two facts", "Two {promt_tokens} facts", `a.yaml:6: there is no figure "promt_tokens"`},
		{"Move the slider", "Move to {tokens}", `a.yaml:21: there is no figure "tokens"`},
		{"watch: window", "wacth: window", `a.yaml:7: there is no key "wacth" here`},
		{"    ask: What", "    play: films\n    ask: What", `a.yaml:12: "play" must be tools`},
		{"watch: window", "watch: door", `a.yaml:7: "watch" must be one of chat`},
		{"watch: window", "watch: notes", "a.yaml:7: the settings at this point have no notes"},
		{"yes_if: reply has", "yes_if: answer has", `a.yaml:8: "answer" must be one of input, messages`},
		{`, ai: "A fine town."`, "", `a.yaml:11: a scripted turn needs "user" and "ai"`},
		{"{prompt_tokens}", "{tokens}", `a.yaml:13: there is no figure "tokens"`},
		{"reply lacks Miso]", "it forgets]", `a.yaml:14: "it forgets" is not a condition`},
		{
			"reply lacks Miso]", "reply has Miso]",
			`a.yaml:14: "reply has Miso" is not so when the lesson is played; found "My word matching`,
		},
		{"[prompt has Miso]", "[prompt lacks Miso]", "a.yaml:18: the goals are met before"},
		{"set: {k: 3}", "set: {k: 2}", `a.yaml:23: "prompt has Miso" is not so after the solution`},
		{"then: The name had", "then: Fact #1 had", `a.yaml:13: "#1 had left`},
		{"steps:\n", "steps:\n  -\n", "a.yaml:6: this item is empty"},
	} {
		if _, err := loadAndRehearse(t, tutor, "a.yaml", strings.Replace(lesson, tc[0], tc[1], 1)); err == nil ||
			!strings.Contains(err.Error(), tc[2]) {
			t.Errorf("%q: got %v, want %q", tc[1], err, tc[2])
		}
	}
}

func TestALessonAsPeopleWriteItIsReadRightly(t *testing.T) {
	tutor, dir := newTutor(t), t.TempDir()
	lesson := strings.NewReplacer(
		"reply has Miso", `reply has "Miso"`, "[prompt has Miso]", "[prompt has “Miso”, strategy is 'window']",
		"Two facts go in", "After {turns} turns, `{tokens}` and {history} go in", "k: 1}", "k: 3}",
		"prompt lacks Miso, reply lacks Miso", "prompt has Miso", "  watch: toolbar", "  watch: toolbar\n  set: {k: 0}",
	).Replace(manualsLesson(t))
	files := map[string]string{"a.yaml": "---\n" + lesson + "---\n", "export.json": `{"messages": []}`, "cut.json": `[{"role`}
	for name, file := range files {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(file), 0o600))
	}
	var err error
	tutor.Course, err = Load(dir)
	must(t, err)
	must(t, Rehearse(t.Context(), tutor.Course, tutor.Chats))
	c, err := tutor.Open(t.Context(), "a", false)
	must(t, err)
	must(t, tutor.Run(t.Context(), c.ID, 0, nil, quietStage{tutor.Chats}))
	g, _, err := tutor.guideAt(t.Context(), c.ID, 0)
	must(t, err)
	if text := g.WithFigures(g.Scene().Text); !g.Outcome.Answer || !strings.HasPrefix(text, "After 3 turns, `{tokens}` and {history}") {
		t.Errorf("got %+v, with the text %q", g.Outcome, text)
	}
}
