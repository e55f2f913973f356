// Package storagetest gives tests a real Cassandra.
package storagetest

import (
	"crypto/rand"
	"os"
	"strings"
	"testing"
)

// Cassandra names a new keyspace on the server that .ci/cassandra started, and skips the test if there is none.
func Cassandra(t testing.TB) (host, keyspace string) {
	t.Helper()
	host = os.Getenv("MEMPLAY_TEST_CASSANDRA")
	if host == "" {
		t.Skip("this needs a real Cassandra; run it under .ci/cassandra, which starts one")
	}
	return host, "test_" + strings.ToLower(rand.Text()[:12])
}
