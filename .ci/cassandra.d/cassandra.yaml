# One small node for tests. nodes.sh fills in the words between @ signs.
cluster_name: memplay
num_tokens: 1
partitioner: org.apache.cassandra.dht.Murmur3Partitioner
endpoint_snitch: SimpleSnitch
listen_address: @ADDRESS@
rpc_address: @ADDRESS@
native_transport_port: @PORT@
storage_port: @PEER_PORT@
seed_provider:
  - class_name: org.apache.cassandra.locator.SimpleSeedProvider
    parameters: [{seeds: "127.0.0.1:@PEER_PORT@"}]
commitlog_sync: periodic
commitlog_sync_period: 1s
auto_snapshot: false
# The server itself then refuses any query that would need it.
allow_filtering_enabled: false
