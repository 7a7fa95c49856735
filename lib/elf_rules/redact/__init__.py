"""Who may know what. A secret leaves through here or not at all.

Each message starts empty, and gains only what its viewer may know. Nothing is copied and then
cleaned, so a secret added to the state stays hidden until a line here reveals it.
"""
