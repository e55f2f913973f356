package model_test

import (
	"encoding/json"
	"encoding/pem"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws/protocol/eventstream"

	"memplay/memory/memtest"
)

const (
	awsKeyID   = "AKIDsecret0"
	awsSession = "session-secret"
	awsBearer  = "bearer-secret"
)

// converseServer is a scripted Bedrock that refuses what the real one is known to.
type converseServer struct {
	*httptest.Server
	mu       sync.Mutex
	requests []memtest.Request
}

// newConverseServer points the AWS SDK at a new server, with fixed credentials and nowhere else to look.
func newConverseServer(t *testing.T, start func(http.Handler) *httptest.Server, answer http.HandlerFunc) *converseServer {
	s := &converseServer{}
	s.Server = start(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		s.mu.Lock()
		s.requests = append(s.requests, memtest.Request{Body: body, Header: r.Header, Path: r.URL.Path})
		s.mu.Unlock()
		if err := checkConverse(r.URL.Path, body); err != nil {
			memtest.Refuse(http.StatusBadRequest, `{"message":"`+err.Error()+`"}`)(w, r)
			return
		}
		answer(w, r)
	}))
	t.Cleanup(s.Close)

	for _, pair := range os.Environ() {
		if name, _, _ := strings.Cut(pair, "="); strings.HasPrefix(name, "AWS_") {
			t.Setenv(name, "")
		}
	}
	for name, value := range map[string]string{
		"AWS_EC2_METADATA_DISABLED": "true", "AWS_CONFIG_FILE": tempFile(t, nil), "AWS_SHARED_CREDENTIALS_FILE": tempFile(t, nil),
		"AWS_ACCESS_KEY_ID": awsKeyID, "AWS_SECRET_ACCESS_KEY": "signing-secret", "AWS_SESSION_TOKEN": awsSession,
		"AWS_REGION": "eu-west-1", "AWS_ENDPOINT_URL_BEDROCK_RUNTIME": s.URL,
	} {
		t.Setenv(name, value)
	}
	if s.TLS != nil {
		t.Setenv("AWS_CA_BUNDLE", tempFile(t, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: s.Certificate().Raw})))
	}
	return s
}

func (s *converseServer) received() []memtest.Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

func tempFile(t *testing.T, content []byte) string {
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func checkConverse(path string, body []byte) error {
	type blocks []struct{ Text string }
	var r struct {
		System   blocks
		Messages []struct {
			Role    string
			Content blocks
		}
		InferenceConfig struct {
			Temperature, TopP *float64
			StopSequences     []string
		}
	}
	if json.Unmarshal(body, &r) != nil || len(r.Messages)%2 == 0 {
		return errors.New("the conversation must end with the user")
	}
	texts, all := r.InferenceConfig.StopSequences, r.System
	for i, m := range r.Messages {
		if m.Role != []string{"user", "assistant"}[i%2] || len(m.Content) == 0 {
			return errors.New("roles must alternate from the user, each with content")
		}
		all = append(all, m.Content...)
	}
	for _, block := range all {
		texts = append(texts, block.Text)
	}
	if slices.ContainsFunc(texts, func(text string) bool { return strings.TrimSpace(text) == "" }) {
		return errors.New("a text is blank")
	}
	if strings.Contains(path, "claude") && r.InferenceConfig.Temperature != nil && r.InferenceConfig.TopP != nil {
		return errors.New("temperature and top_p cannot both be specified")
	}
	return nil
}

func frame(kind, name, payload string) eventstream.Message {
	m := eventstream.Message{Payload: []byte(payload)}
	m.Headers.Set(":message-type", eventstream.StringValue(kind))
	m.Headers.Set(":"+kind+"-type", eventstream.StringValue(name))
	m.Headers.Set(":content-type", eventstream.StringValue("application/json"))
	return m
}

func textFrame(text string) eventstream.Message {
	quoted, _ := json.Marshal(text)
	return frame("event", "contentBlockDelta", `{"contentBlockIndex":0,"delta":{"text":`+string(quoted)+`}}`)
}

func stopFrame(reason string) eventstream.Message {
	return frame("event", "messageStop", `{"stopReason":"`+reason+`"}`)
}

func frames(messages ...eventstream.Message) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/vnd.amazon.eventstream")
		for _, m := range messages {
			_ = eventstream.NewEncoder().Encode(w, m) // the client may have left
			w.(http.Flusher).Flush()
		}
	}
}

func thenStall(answer http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		answer(w, r)
		<-r.Context().Done()
	}
}
