"""A stream of tokens, from which commands take their arguments."""

from collections.abc import Sequence

from chalkproof.documents.tokens import Token, is_blank, is_paragraph_break

# What is written in brackets is short, so a bracket that stays open for longer is only a bracket.
MAX_OPTION_TOKENS = 400


class Stream:
    """`work` counts the tokens that were looked at more than once, so that a caller can bound it."""

    def __init__(self, tokens: Sequence[Token] = ()) -> None:
        self.pending = list(reversed(tokens))
        self.work = 0

    def __bool__(self) -> bool:
        return bool(self.pending)

    def pop(self) -> Token:
        return self.pending.pop()

    def push(self, tokens: Sequence[Token]) -> None:
        self.work += len(tokens) + 1
        self.pending.extend(reversed(tokens))

    def peek(self) -> str:
        return self.pending[-1].text if self.pending else ""

    def next_shown(self) -> str:
        return next((token.text for token in reversed(self.pending) if not is_blank(token.text)), "")

    def take(self, text: str) -> bool:
        """Take the next token that is not blank, if it is this one."""
        at = len(self.pending) - 1
        while at >= 0 and is_blank(ahead := self.pending[at].text) and not is_paragraph_break(ahead):
            at -= 1
        if at < 0 or self.pending[at].text != text:
            return False
        del self.pending[at:]
        return True

    def argument(self) -> list[Token]:
        """The inside of the next group, or else the next character or command."""
        return self.argument_with_end()[0]

    def argument_with_end(self) -> tuple[list[Token], Token | None]:
        """An argument, and the last token that was taken for it."""
        while self.pending and is_blank(self.peek()):
            self.pop()
        if not self.pending or self.peek() in ("}", "$"):
            return [], None
        first = self.pop()
        if first.text == "{":
            return self.until("}") or ([], first)
        if len(first.text) > 1 and first.text[0].isalnum():
            end, start = (first.start + 1,) * 2 if first.is_literal else (first.end, first.start)
            self.pending.append(first._replace(text=first.text[1:], start=start))
            first = first._replace(text=first.text[0], end=end)
        return [first], first

    def option(self, brackets: str = "[]") -> list[Token] | None:
        found = self.option_with_end(brackets)
        return found[0] if found else None

    def option_with_end(self, brackets: str = "[]") -> tuple[list[Token], Token] | None:
        """What stands in the brackets that come next, if they do."""
        before = self.pending[-4:]
        size = len(self.pending)
        if not self.take(brackets[0]):
            return None
        found = self.until(brackets[1], MAX_OPTION_TOKENS)
        if found is None:
            self.pending += before[len(self.pending) - size :]
        return found

    def until(self, closer: str, limit: int | None = None) -> tuple[list[Token], Token] | None:
        """Take all up to a closer outside any group, or take nothing if there is none."""
        depth = 0
        top = len(self.pending) - 1
        for at in range(top, max(-1, top - limit) if limit else -1, -1):
            text = self.pending[at].text
            if text == closer and depth == 0:
                inside, last = self.pending[:at:-1], self.pending[at]
                del self.pending[at:]
                self.work += len(inside)
                return inside, last
            depth += (text == "{") - (text == "}")
            if depth < 0:
                return None
        self.work += min(top, limit or top)
        return None
