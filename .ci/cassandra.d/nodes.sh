# Starts Apache Cassandra nodes on loopback, for .ci/cassandra and .ci/cassandra-cluster. It needs Java 17 and Maven,
# fetches the server from Maven Central, and stops the nodes and removes their data when the script ends.
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
lib=${MEMPLAY_CI_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/memplay-ci}/cassandra/lib
if [ ! -f "$lib/complete" ]; then
  mvn -q -B -f "$here/pom.xml" org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies -DincludeScope=runtime -DoutputDirectory="$lib"
  touch "$lib/complete"
fi

home=$(mktemp -d)
trap 'kill -9 $(cat "$home"/*/pid 2>/dev/null) 2>/dev/null || true; rm -rf "$home"' EXIT

opens=()
for package in java.base/{java.io,java.lang,java.lang.module,java.lang.reflect,java.net,java.nio,java.util,java.util.concurrent,java.util.concurrent.atomic} \
  java.base/{jdk.internal.loader,jdk.internal.misc,jdk.internal.ref,jdk.internal.reflect,sun.nio.ch} jdk.management/com.sun.management.internal \
  java.management.rmi/com.sun.jmx.remote.internal.rmi java.rmi/sun.rmi.{registry,server}; do
  opens+=("--add-opens=$package=ALL-UNNAMED")
done

# start_node ADDRESS PORT SETTINGS starts a node in $home/ADDRESS, with SETTINGS added to its configuration.
start_node() {
  local node=$home/$1
  mkdir "$node"
  { sed -e "s|@ADDRESS@|$1|; s|@PORT@|$2|; s|@PEER_PORT@|$(($2 + 1))|" "$here/cassandra.yaml"; echo "$3"; } >"$node/cassandra.yaml"
  java "${opens[@]}" -Xms768m -Xmx768m -XX:TieredStopAtLevel=1 -javaagent:"$(echo "$lib"/jamm-*.jar)" -cp "$lib/*" \
    -Dcassandra.config="file://$node/cassandra.yaml" -Dcassandra.storagedir="$node" -Dcassandra.triggers_dir="$node" -Dcassandra-foreground=true \
    -Dcassandra.skip_wait_for_gossip_to_settle=0 -Dcassandra.superuser_setup_delay_ms=0 -Dlogback.configurationFile="$here/logback.xml" \
    org.apache.cassandra.service.CassandraDaemon >"$node/log" 2>&1 &
  echo $! >"$node/pid"
  disown
}

# await_log ADDRESS TEXT waits until a node has logged the text.
await_log() {
  for _ in $(seq 180); do
    grep -q "$2" "$home/$1/log" && return
    kill -0 "$(cat "$home/$1/pid")" || break
    sleep 1
  done
  tail -40 "$home/$1/log"
  echo "Cassandra on $1 never logged: $2"
  exit 1
}
