package model

import (
	"bytes"
	"net/http"
	"regexp"
	"time"
)

// refusal is an answer with a status other than success.
type refusal struct {
	status     int
	retryAfter string
	body       []byte
}

func (r *refusal) Error() string { return http.StatusText(r.status) }

// retryDelay finds the wait in the details of Gemini's error, which comes with no Retry-After.
var retryDelay = regexp.MustCompile(`"retryDelay":\s*"([^"]+)"`)

// wait is how long the provider asks us to leave before another attempt, if it says.
func (r *refusal) wait() (wait time.Duration, asked bool) {
	if wait, err := time.ParseDuration(r.retryAfter + "s"); err == nil {
		return max(0, wait), true
	}
	if at, err := http.ParseTime(r.retryAfter); err == nil {
		return max(0, time.Until(at)), true
	}
	if delay := retryDelay.FindSubmatch(r.body); delay != nil {
		wait, err := time.ParseDuration(string(delay[1]))
		return max(0, wait), err == nil
	}
	return 0, false
}

// dailyQuota finds the name of such a quota in the details of Gemini's error.
var dailyQuota = regexp.MustCompile(`"quotaId":\s*"[^"]*PerDay`)

func (r *refusal) isDailyQuota() bool { return dailyQuota.Match(r.body) }

func (r *refusal) transient() bool {
	// Servers report both of these under a status that would otherwise be worth a retry.
	if bytes.Contains(r.body, []byte("insufficient_quota")) || bytes.Contains(r.body, []byte("exceed_context_size")) {
		return false
	}
	return transientStatus(r.status) && !r.isDailyQuota()
}

func transientStatus(status int) bool {
	return status == http.StatusRequestTimeout || status == http.StatusConflict ||
		status == http.StatusTooManyRequests || status >= http.StatusInternalServerError
}
