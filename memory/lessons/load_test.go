package lessons

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// manualsLesson is the example in docs/lessons.md.
func manualsLesson(t *testing.T) string {
	t.Helper()
	manual, err := os.ReadFile("../../docs/lessons.md")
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
	for name, number := range map[string]int{"1 Fenêtre courte.yml": 11, "窗口.yaml": 11, "03-summary.yaml": 5} {
		theirs, err := loadAndRehearse(t, tutor, name, "\ufeff"+strings.ReplaceAll(lesson, "\n", "\r\n"))
		must(t, err)
		if all := tutor.Course.With(theirs); all[number-1].Title != "A short window" || len(all) != max(10, number) {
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
		{"go in, and", "go in: and", "a.yaml:6: mapping values are not allowed"},
		{"watch: window", "wacth: window", `a.yaml:7: there is no key "wacth" here`},
		{"watch: window", "watch: door", `a.yaml:7: "watch" must be one of chat`},
		{"watch: window", "watch: notes", "a.yaml:7: the settings at this point have no notes"},
		{"yes_if: reply has", "yes_if: answer has", `a.yaml:8: "answer" must be one of input, notes`},
		{`, ai: "A fine town."`, "", `a.yaml:11: a scripted turn needs "user" and "ai"`},
		{"{prompt_tokens}", "{tokens}", `a.yaml:13: there is no figure "tokens"`},
		{"reply lacks Miso]", "it forgets]", `a.yaml:14: "it forgets" is not a condition`},
		{"reply lacks Miso]", "reply has Miso]", `a.yaml:14: "reply has Miso" is not so when the lesson is played; found "My word matching`},
		{"[prompt has Miso]", "[prompt lacks Miso]", "a.yaml:18: the goals are met before"},
		{"set: {k: 3}", "set: {k: 2}", `a.yaml:19: "prompt has Miso" is not so`},
	} {
		if _, err := loadAndRehearse(t, tutor, "a.yaml", strings.Replace(lesson, tc[0], tc[1], 1)); err == nil || !strings.Contains(err.Error(), tc[2]) {
			t.Errorf("%q: got %v, want %q", tc[1], err, tc[2])
		}
	}
}
