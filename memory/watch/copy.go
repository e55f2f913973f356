package watch

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"errors"
	"fmt"
	"io"
	"net/http"
	"path"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"

	"memplay/memory/watch/wire"
)

// MaxBody is the size of the largest request or answer that is recorded. A larger one is still forwarded.
const MaxBody = 32 << 20

var errTooLarge = errors.New("it is over the limit of 32 MB")

// Copy is what is kept of a call while it is forwarded.
type Copy struct {
	api     wire.API
	session string
	// lastOfPath is the id of the response, in a call that fetches one.
	lastOfPath string
	secrets    secrets
	// retries is how often the client says that it has sent this before.
	retries int

	request, answer                 bodyCopy
	requestEncoding, answerEncoding string
	status                          int
	// unanswered says why there is no status.
	unanswered string
	started    time.Time
	took       time.Duration

	// Finish hands the copy on. Only its first call does anything.
	Finish func()
}

func newCopy(api wire.API, r *http.Request, take func(*Copy)) *Copy {
	retries, _ := strconv.Atoi(r.Header.Get("X-Stainless-Retry-Count")) // only the official clients send it
	c := &Copy{
		api: api, lastOfPath: path.Base(r.URL.Path), session: strings.TrimSpace(r.Header.Get(SessionHeader)), secrets: secretsOf(r),
		started: time.Now(), retries: max(0, retries), requestEncoding: r.Header.Get("Content-Encoding"),
	}
	c.request.data = make([]byte, 0, min(max(0, r.ContentLength), MaxBody))
	c.Finish = sync.OnceFunc(func() {
		c.took = time.Since(c.started)
		take(c)
	})
	return c
}

// CopyRequest returns the request's body as one that is copied as it is read.
func (c *Copy) CopyRequest(body io.ReadCloser) io.ReadCloser {
	return &copiedBody{ReadCloser: body, into: &c.request, atEnd: func() {}}
}

// CopyAnswer does the same for the answer. The copy is handed on before the application has the last bytes,
// so that its next call cannot overtake this one.
func (c *Copy) CopyAnswer(answer *http.Response) io.ReadCloser {
	c.status, c.answerEncoding = answer.StatusCode, answer.Header.Get("Content-Encoding")
	return &copiedBody{ReadCloser: answer.Body, into: &c.answer, atEnd: c.Finish}
}

// Fail hands on the copy of a call that got no answer.
func (c *Copy) Fail(reason string) {
	c.unanswered = reason
	c.Finish()
}

// bodyCopy holds what has been read of a body. The transport may still be reading a request when its answer has ended.
type bodyCopy struct {
	mu       sync.Mutex
	data     []byte
	tooLarge bool
}

type copiedBody struct {
	io.ReadCloser
	into  *bodyCopy
	atEnd func()
}

func (c *copiedBody) Read(p []byte) (int, error) {
	n, err := c.ReadCloser.Read(p)
	c.into.add(p[:n])
	if err != nil {
		c.atEnd()
	}
	return n, err
}

func (b *bodyCopy) add(more []byte) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.tooLarge = b.tooLarge || len(b.data)+len(more) > MaxBody; b.tooLarge {
		b.data = nil
	} else {
		b.data = append(b.data, more...)
	}
}

func (b *bodyCopy) bytes() ([]byte, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.tooLarge {
		return nil, errTooLarge
	}
	return b.data, nil
}

// size is what the copy holds in memory.
func (c *Copy) size() int {
	request, _ := c.request.bytes() // one that is too large holds nothing
	answer, _ := c.answer.bytes()
	return len(request) + len(answer)
}

// decoded returns the body without its content encoding. Of one that broke off, it returns what came.
func (b *bodyCopy) decoded(encoding string) ([]byte, error) {
	data, err := b.bytes()
	if err != nil || len(data) == 0 {
		return nil, err
	}
	var decoder io.Reader
	switch strings.ToLower(encoding) {
	case "", "identity":
		return data, nil
	case "gzip":
		decoder, err = gzip.NewReader(bytes.NewReader(data))
	case "deflate":
		decoder, err = zlib.NewReader(bytes.NewReader(data))
	case "br":
		decoder = brotli.NewReader(bytes.NewReader(data))
	case "zstd": // with a concurrency of 1 it starts no goroutine, and need not be closed
		decoder, err = zstd.NewReader(bytes.NewReader(data), zstd.WithDecoderConcurrency(1))
	default:
		err = fmt.Errorf("its content encoding %q is unknown", encoding)
	}
	if err != nil {
		return nil, err
	}
	plain, err := io.ReadAll(io.LimitReader(decoder, MaxBody+1))
	switch {
	case len(plain) > MaxBody:
		return nil, errTooLarge
	case errors.Is(err, io.ErrUnexpectedEOF):
		return plain, nil
	}
	return plain, err
}
