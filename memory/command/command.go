// Package command runs the user's own program as a strategy. It writes the program a line of JSON for each request,
// reads a line back, and matches the messages in that to the conversation's.
package command

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"time"

	"github.com/kballard/go-shellquote"

	"memplay/memory"
	"memplay/memory/conversation"
	"memplay/memory/formats/sizedcache"
	"memplay/memory/text/prose"
)

// Config says what to run, and how.
type Config struct {
	// Line is split into words as a shell would. No shell runs it.
	Line string
	// Workers is the most processes to run. Each takes one conversation at a time, and starts when it is first needed.
	Workers int
	// Timeout is how long one answer may take.
	Timeout time.Duration
	// Stderr gets what the processes write to theirs. It must be safe for concurrent use.
	Stderr io.Writer
}

// Runner is a memory.Command. It remembers the latest answers, so that a request is put to the program only once.
type Runner struct {
	config Config
	words  []string
	// idle has a place for each worker, which is nil until its process has started.
	idle    chan *process
	answers *sizedcache.Cache[requestKey, *conversation.SentPrompt]
	// stop ends running, and with it every process.
	running context.Context
	stop    context.CancelFunc
}

type requestKey struct {
	owner, name string
	history     [sha256.Size]byte
	conversation.Setup
}

// answersBudget is in bytes, by the estimate of sizeOf.
const answersBudget = 256 << 20

// New starts no process yet. The runner must be closed.
func New(config Config) (*Runner, error) {
	words, err := shellquote.Split(config.Line)
	if err == nil && len(words) == 0 {
		err = errors.New("it names no program")
	}
	if err == nil {
		_, err = exec.LookPath(words[0])
	}
	if err != nil {
		return nil, memory.Invalid("--memory-command %q: %v", prose.Excerpt(config.Line, 80), err)
	}
	r := &Runner{config: config, words: words, idle: make(chan *process, config.Workers), answers: sizedcache.New[requestKey](answersBudget, sizeOf)}
	r.running, r.stop = context.WithCancel(context.Background())
	for range config.Workers {
		r.idle <- nil
	}
	return r, nil
}

// sizeOf counts no system message, since a prompt shares that with the one before.
func sizeOf(sent *conversation.SentPrompt) (size int) {
	for _, s := range sent.Stretches {
		size += 64
		if s.Text != nil && s.Text.Role != conversation.System {
			size += len(s.Text.Content)
		}
	}
	return size
}

// Prompts gives all of a conversation's requests to one process, so that the program may keep a state for it.
func (r *Runner) Prompts(ctx context.Context, owner, name string, requests []memory.CommandRequest) (prompts []*conversation.SentPrompt, err error) {
	keyOf := func(request memory.CommandRequest) requestKey {
		return requestKey{owner: owner, name: name, history: request.History.Digest(), Setup: request.Setup}
	}
	var worker *process
	hasWorker := false
	defer func() {
		if hasWorker {
			r.idle <- worker
		}
	}()
	lines := newTranslator(name)
	for _, request := range requests {
		sent, isKnown := r.answers.Get(keyOf(request))
		if !isKnown && !hasWorker {
			select {
			case worker = <-r.idle:
				hasWorker = true
			case <-ctx.Done():
				return nil, ctx.Err()
			}
			sent, isKnown = r.answers.Get(keyOf(request)) // another page may have asked meanwhile
		}
		if !isKnown {
			if worker, sent, err = r.ask(ctx, worker, lines, request); err != nil {
				return nil, err
			}
			r.answers.Add(keyOf(request), sent)
		}
		prompts = append(prompts, sent)
	}
	return prompts, nil
}

// ask starts a process if p is nil, and returns the one to go on with. After a fault that is nil, since its next line could answer anything.
func (r *Runner) ask(ctx context.Context, p *process, lines *translator, request memory.CommandRequest) (*process, *conversation.SentPrompt, error) {
	var (
		answer []byte
		sent   *conversation.SentPrompt
		err    error
	)
	if p == nil {
		if p, err = start(r.running, r.words, r.config.Stderr); err != nil {
			return nil, nil, memory.CommandError("the memory command did not start: " + err.Error())
		}
	}
	if answer, err = p.exchange(ctx, lines.lineFor(request), r.config.Timeout); err == nil {
		sent, err = lines.promptIn(answer, request)
	}
	if err == nil {
		return p, sent, nil
	}
	p.kill()
	if ctx.Err() != nil {
		return nil, nil, ctx.Err()
	}
	const fault = "%s: the request for message %d: the memory command %v%s"
	return nil, nil, memory.CommandError(fmt.Sprintf(fault, lines.name, request.InFile, err, p.endOfStderr()))
}

// Close ends all processes, and any that they have started. Unless ctx has ended, it first lets them finish.
// It fails if one has printed more lines than it was sent, since its answers may then have been taken for those to later requests.
func (r *Runner) Close(ctx context.Context) (err error) {
	const grace = 500 * time.Millisecond
	ctx, cancel := context.WithTimeout(ctx, grace)
	defer cancel()
	context.AfterFunc(ctx, r.stop)
	for range r.config.Workers {
		if p := <-r.idle; p != nil {
			if surplus := p.finish(); surplus != nil {
				const fault = "the memory command printed more lines than it was sent, such as %q, so no result above can be trusted; %s"
				err = memory.CommandError(fmt.Sprintf(fault, prose.Excerpt(string(surplus), 80), useStderr))
			}
		}
	}
	return err
}
