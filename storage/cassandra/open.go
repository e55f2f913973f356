// Package cassandra keeps chats in Apache Cassandra, for several servers to share. schema.cql explains its tables.
package cassandra

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	gocql "github.com/apache/cassandra-gocql-driver/v2"

	"memplay/memory"
)

// Scheme starts the name of a Cassandra database.
const Scheme = "cassandra://"

// Store is a chat.Store.
type Store struct {
	session *gocql.Session
	ttl     time.Duration
	// revising keeps this server's own changes to a document from contending with each other.
	revising [16]sync.Mutex
}

const (
	// statementTimeout is the driver's default. It must be longer than Cassandra's own time-outs, whose errors say more than ours.
	statementTimeout = 11 * time.Second
	connectTimeout   = 3 * time.Second
)

var address = regexp.MustCompile(`^` + Scheme + `([^/@\s]+)/([A-Za-z]\w{0,47})$`)

// Open connects, and creates the keyspace and the tables if they are not there.
// It refuses, untouched, a keyspace that a newer version wrote.
func Open(ctx context.Context, name string, ttl time.Duration, getenv func(string) string) (*Store, error) {
	parts := address.FindStringSubmatch(name)
	if parts == nil {
		return nil, memory.InputError("--db must be cassandra://HOST[:PORT],.../KEYSPACE, where the keyspace has only letters, digits and _. " +
			"A user name and password go in CASSANDRA_USERNAME and CASSANDRA_PASSWORD")
	}
	hosts, keyspace := strings.Split(parts[1], ","), strings.ToLower(parts[2])
	connect := func(keyspace string, timeout time.Duration) (*gocql.Session, error) {
		cluster, err := configure(hosts, getenv)
		if err != nil {
			return nil, err
		}
		cluster.Keyspace, cluster.Timeout = keyspace, timeout
		return cluster.CreateSession()
	}

	setup, err := connect("", time.Minute)
	if err == nil {
		defer setup.Close()
		err = migrate(ctx, setup, keyspace)
	}
	s := &Store{ttl: ttl}
	if err == nil {
		s.session, err = connect(keyspace, statementTimeout)
	}
	if _, bad := errors.AsType[memory.InputError](err); err != nil && !bad {
		return nil, fmt.Errorf("cannot open %s: %w; check that Cassandra is running, and the CASSANDRA_* variables", name, err)
	}
	return s, err
}

func configure(hosts []string, getenv func(string) string) (*gocql.ClusterConfig, error) {
	cluster := gocql.NewCluster(hosts...)
	cluster.Consistency, cluster.SerialConsistency = gocql.Quorum, gocql.Serial
	cluster.ConnectTimeout, cluster.ReconnectInterval = connectTimeout, time.Second
	cluster.PoolConfig.HostSelectionPolicy = gocql.TokenAwareHostPolicy(gocql.RoundRobinHostPolicy())
	cluster.PageSize = 200 // an entry can be a megabyte
	if user := getenv("CASSANDRA_USERNAME"); user != "" {
		cluster.Authenticator = gocql.PasswordAuthenticator{Username: user, Password: getenv("CASSANDRA_PASSWORD")}
	}
	files := gocql.SslOptions{
		CaPath:   getenv("CASSANDRA_CA_FILE"),
		CertPath: getenv("CASSANDRA_CERT_FILE"),
		KeyPath:  getenv("CASSANDRA_KEY_FILE"),
	}
	secure, err := strconv.ParseBool(cmp.Or(getenv("CASSANDRA_TLS"), "false"))
	if err != nil {
		return nil, memory.InputError("CASSANDRA_TLS must be true or false")
	}
	if secure || files != (gocql.SslOptions{}) {
		files.EnableHostVerification = true
		cluster.SslOpts = &files
	}
	return cluster, nil
}

// Close ends the session.
func (s *Store) Close() error {
	s.session.Close()
	return nil
}
