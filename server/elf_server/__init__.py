"""The server: tables, seats, clocks, the journal and the gRPC service. All of it is private."""
