"""The `referee.v1` wire protocol: generated stubs, and one codec for each game."""

VERSION = 1
SERVICE = "referee.v1.Referee"
METHOD = "Play"
MESSAGE_BYTES = 1_000_000
"""The most that a bot may send in one message, and the most that a batch of turns holds."""
NO_PINGS = (("grpc.http2.bdp_probe", 0), ("grpc.keepalive_time_ms", 2**31 - 1))
"""Options for both ends. gRPC drops a connection whose ping a pause has left unanswered."""
