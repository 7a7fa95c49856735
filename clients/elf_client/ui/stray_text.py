"""Tells text that went astray from keys that were meant, so that no text becomes a move.

People type without opening the chat, paste into the game, and type on when a field has closed.
"""

import math

RUN_SECONDS = 1.0  # A character that follows text so soon is more of it.
ENTER_SECONDS = 5.0  # An Enter that follows text so soon is meant to send it.
LETTER_SECONDS = 0.4
DOUBLE_TAP_SECONDS = 0.2


class StrayText:
    def __init__(self) -> None:
        self.now = 0.0  # When the keys came. Those that came together share one time.
        self._text = self._ended = self._idle_enter = self._last_letter = -math.inf
        self._letters: set[str] = set()

    def is_word(self, letter: str) -> bool:
        """Takes each letter. Three different ones in quick succession are a word, like "pass"."""
        if self.now - self._last_letter > LETTER_SECONDS:
            self._letters.clear()
        self._last_letter = self.now
        self._letters.add(letter.lower())
        return len(self._letters) > 2

    def text(self) -> None:
        """The key was text, in a field or astray."""
        self._text = self.now

    def ended(self) -> None:
        """The player has finished with the text. What came with that key is the rest of a paste."""
        self._text, self._ended = -math.inf, self.now
        self._letters.clear()

    def forget(self, letters: bool) -> None:
        """The key was meant for the page. One that is no letter also ends what could be a word."""
        if letters:
            self._letters.clear()
        self._text = -math.inf

    def idle_enter(self) -> None:
        """Whoever taps Enter to skip ahead does not mean to answer what turns up meanwhile."""
        self._idle_enter = self.now

    @property
    def goes_on(self) -> bool:
        """Whether a character now is more text."""
        return self.now - self._text < RUN_SECONDS or self.now == self._ended

    @property
    def awaits_enter(self) -> bool:
        return self.now - self._text < ENTER_SECONDS

    @property
    def is_double_tap(self) -> bool:
        return self.now - self._idle_enter < DOUBLE_TAP_SECONDS or self.now == self._ended
