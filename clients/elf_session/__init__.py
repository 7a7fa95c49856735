"""One person's evening, with no screen. A client draws it, and hands it what the person does."""
