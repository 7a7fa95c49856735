"""gRPC: who may call what, and how a call becomes a request and a refusal a status."""
