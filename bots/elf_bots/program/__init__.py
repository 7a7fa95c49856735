"""A program in any language at one seat of a game that is played without a server.

It gets a gRPC service of its own, which knows only what that seat knows. So there is no other seat
to claim, no other game to read, and nobody else to flood.
"""
