"""Builds every view, event and record. A secret leaves through here or not at all.

Each message starts empty, and gains only what its viewer may know. Nothing is copied and then
cleaned, so a secret added to the state stays hidden until a line here reveals it.

Protobuf messages that are encoded and joined read as one. So a view is a list of small encoded
parts, such as a card in a hand, and most parts come from a cache.
"""
