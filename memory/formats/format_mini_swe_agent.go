package formats

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	json "github.com/go-json-experiment/json/v1"

	"memplay/memory/conversation"
)

var miniSWEAgent = Format{
	Name:   "mini-swe-agent",
	Source: "A run's `.traj.json`",
	Kept:   "The task, each command as a call of `bash` with its output as the result, and usage",
	holds: func(o object) bool {
		return o.has(openAIKey, "trajectory_format") || o.has(openAIKey) && hasMember(o, "info", "exit_status")
	},
	read: single(readMiniSWEAgent),
}

func readMiniSWEAgent(o object, b *turnBuilder) error {
	var run struct {
		Instance looseText `json:"instance_id"`
		Info     struct {
			Config struct {
				Model struct {
					Name looseText `json:"model_name"`
				}
			}
		}
	}
	_ = json.Unmarshal(o.raw, &run) // none of it is needed
	b.title, b.model = string(run.Instance), string(run.Info.Config.Model.Name)
	reader := miniSWEReader{builder: b}
	return b.addAll(o.messages, reader.message)
}

// miniSWEReader follows a run in which the agent writes its commands as text, and their output comes back in the user's name.
type miniSWEReader struct {
	builder *turnBuilder
	// awaitsOutput is true just after a command.
	awaitsOutput bool
}

// miniSWEResponse is the provider's whole answer.
type miniSWEResponse struct {
	ID, Model looseText
	Created   moment
	Usage     recordedUsage
}

func (r miniSWEResponse) call() conversation.ReportedCall {
	return conversation.ReportedCall{ResponseID: string(r.ID), Model: string(r.Model), Usage: conversation.Usage(r.Usage)}
}

// newTask opens what a person types in the middle of a run.
const newTask = "The user added a new task"

func (r *miniSWEReader) message(raw json.RawMessage) (message, error) {
	var step struct {
		Role, Object looseText
		Extra        struct {
			Timestamp moment
			Response  miniSWEResponse
		}
	}
	_ = json.Unmarshal(raw, &step) // reading the message reports any fault
	if step.Role == "exit" {
		return skipped(injected), nil
	}
	read := listedMessage
	if step.Object == "response" {
		read = responseAsMessage
	}
	m, err := read(raw)
	m = m.at(cmp.Or(step.Extra.Response.Created, step.Extra.Timestamp))
	awaitedOutput, last := r.awaitsOutput, r.builder.last()
	r.awaitsOutput = false
	if m.role != conversation.Assistant { // an answer that was not in the right form is dropped, and its usage stands beside the complaint
		r.builder.addOtherCall(step.Extra.Response.call())
	}
	switch isOutput := m.role == conversation.User && !strings.HasPrefix(textOf(m.parts), newTask); {
	case m.role == conversation.Assistant:
		m = m.answering(step.Extra.Response.call())
		if !slices.ContainsFunc(m.parts, isCall) {
			m.parts, r.awaitsOutput = commandAsCall(textOf(m.parts)), true
		}
	case isOutput && awaitedOutput:
		m.role, m.parts = conversation.Tool, toolResult("", "", m.parts)
	case isOutput && last != nil && last.role == conversation.Tool:
		last.text.WriteString("\n\n" + textOf(m.parts)) // a complaint of the program's starts no new turn
		return message{}, err
	}
	return m, err
}

// responseAsMessage joins the items of an answer of the Responses API.
func responseAsMessage(raw json.RawMessage) (message, error) {
	response, err := readLogged(raw, conversation.Assistant)
	m := message{role: conversation.Assistant, call: response.call, time: response.time}
	for _, item := range response.messages {
		m.parts = append(m.parts, item.parts...)
	}
	return m, err
}

var commandBlock = regexp.MustCompile("(?s)```(?:bash|mswea_bash_command)\\s*\n(.*?)\n```")

// commandAsCall takes the command out of a reply. One that does not have exactly one stays whole, beside a call with no command.
func commandAsCall(reply string) []part {
	var arguments struct {
		Command string `json:"command,omitempty"`
	}
	if blocks := commandBlock.FindAllStringSubmatch(reply, 2); len(blocks) == 1 {
		arguments.Command, reply = blocks[0][1], strings.TrimSpace(strings.Replace(reply, blocks[0][0], "", 1))
	}
	encoded, _ := json.Marshal(arguments) // a string always encodes
	return []part{{text: reply}, toolCall("", "bash", encoded)}
}
