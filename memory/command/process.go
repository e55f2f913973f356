package command

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"time"

	"memplay/memory/text/prose"
)

// process is one run of the program.
type process struct {
	stdin io.WriteCloser
	// lines has what it prints. It is closed when the process has ended, and ending then says how.
	lines  chan []byte
	ending error
	stop   context.CancelFunc
	stderr lastBytes
}

// longestLine is the most that an answer may take.
const longestLine = 64 << 20

// start runs the program until it ends or the context does.
func start(ctx context.Context, words []string, stderr io.Writer) (*process, error) {
	p := &process{lines: make(chan []byte, 1)}
	ctx, p.stop = context.WithCancel(ctx)
	cmd := exec.CommandContext(ctx, words[0], words[1:]...)
	printed, stdout := io.Pipe()
	cmd.Stdout, cmd.Stderr = stdout, io.MultiWriter(&p.stderr, stderr)
	cmd.WaitDelay = 200 * time.Millisecond // a process that it has started may hold its output open
	killAll := inOwnGroup(cmd)
	var err error
	if p.stdin, err = cmd.StdinPipe(); err == nil {
		err = cmd.Start()
	}
	if err != nil {
		p.stop()
		return nil, err
	}
	ended := make(chan error, 1)
	go func() {
		err := cmd.Wait()
		killAll()
		ended <- err
		stdout.Close()
	}()
	go func() {
		defer close(p.lines)
		tooLong := p.readLines(ctx, printed)
		p.stop()
		printed.Close()
		switch err := <-ended; {
		case tooLong:
			p.ending = fmt.Errorf("printed a line of over %d MB", longestLine>>20)
		case err != nil:
			p.ending = fmt.Errorf("ended with %w", err)
		default:
			p.ending = errors.New("ended without an answer; it must go on reading lines until its input ends")
		}
	}()
	return p, nil
}

// readLines uses no bufio.Scanner, which searches a long line again after every read.
func (p *process) readLines(ctx context.Context, printed io.Reader) (tooLong bool) {
	limited := &io.LimitedReader{R: printed}
	for reader := bufio.NewReader(limited); ctx.Err() == nil; {
		limited.N = longestLine
		line, err := reader.ReadBytes('\n')
		if err != nil && (limited.N == 0 || len(line) == 0) {
			return limited.N == 0
		}
		select {
		case p.lines <- bytes.TrimSpace(line):
		case <-ctx.Done():
		}
	}
	return false
}

// exchange writes a line and returns the answer. Its errors complete "the memory command…".
func (p *process) exchange(ctx context.Context, line []byte, timeout time.Duration) ([]byte, error) {
	select {
	case stray, isRunning := <-p.lines:
		if isRunning {
			return nil, fmt.Errorf("printed %q when no answer was due; %s", prose.Excerpt(string(stray), 80), useStderr)
		}
		return nil, p.ending
	default:
	}
	go p.stdin.Write(line) //nolint:errcheck // a program that does not read it either ends or stays silent
	select {
	case answer, isRunning := <-p.lines:
		if !isRunning {
			return nil, p.ending
		}
		return answer, nil
	case <-time.After(timeout):
		return nil, fmt.Errorf("gave no answer in %s; flush its output after each line, or raise --timeout", timeout)
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

const useStderr = "print anything but answers to stderr"

// kill returns when the process has ended.
func (p *process) kill() {
	p.stop()
	_ = p.finish() // its fault is known already
}

// finish ends its input, and waits for it to end. It returns the first line that no request has taken, or nil.
func (p *process) finish() (surplus []byte) {
	_ = p.stdin.Close() // it may have ended already
	for line := range p.lines {
		if surplus == nil {
			surplus = line
		}
	}
	return surplus
}

// endOfStderr continues a sentence about a process that has ended.
func (p *process) endOfStderr() string {
	text := strings.TrimSpace(strings.ToValidUTF8(string(p.stderr), ""))
	if text == "" {
		return ""
	}
	return ". Its stderr ends with:\n" + text
}

// lastBytes keeps the end of what is written to it.
type lastBytes []byte

func (b *lastBytes) Write(more []byte) (int, error) {
	const kept = 1500
	*b = append(*b, more...)
	*b = (*b)[max(0, len(*b)-kept):]
	return len(more), nil
}
