"""Find the sentences that start with a keyword in a run of paragraphs."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from chalkproof.documents.model import Link, Math, Paragraph, Part, Place, Words
from chalkproof.notes.model import Sentence

# One character stands for each formula and link, so that a sentence can be matched as text.
INLINE, DISPLAY, LINK = "\ue000", "\ue001", "\ue002"
FORMULA = f"[{INLINE}{DISPLAY}]"
PLACEHOLDER = f"[{INLINE}{DISPLAY}{LINK}]"
PROSE = f"[^{INLINE}{DISPLAY}]"

_LEAD = (
    r"(?:Now|Also|Further|Furthermore|Next|Finally|Moreover|First|Then|Here|Additionally|In addition"
    r"|Without loss of generality|For simplicity|As before|Again|Throughout),? "
)
KEYWORD = re.compile(
    rf"(?:(?:^|(?<=[.!?:;\n)\]{INLINE}{DISPLAY}])) *"
    rf"|(?<= )(?=(?:Let|Define|Assume) {INLINE}|Claim:))(?P<whole>"
    rf"(?P<word>Let|Define|Assume|Suppose|Claim|Erratum)(?![\w'’])"
    rf"|(?:(?:{_LEAD})?(?:[Ww]e|[Ll]et us|[Ll]et['’]s) (?:will |shall |also |further |now )*|{_LEAD})"
    r"(?P<late>let|define|assume|suppose)\b)"
)
ASIDE = re.compile(r"\b(?:[Aa]ssum(?:e|es|ed|ing)|[Ss]uppos(?:e|ing))\b")
INVITATION = re.compile(r"Let (us|me)\b")
LATE_AFTER_INVITATION = re.compile(r"Let us (?:also |further |now )*(?P<late>define|assume|suppose)\b")
END = re.compile(
    r"(?<!\bi\.e)(?<!\be\.g)(?<!\bs\.t)(?<!\bi\.i\.d)(?<!\bw\.r\.t)[.!?](?=\s|$)|\n"
    r"|(?<=\bi\.i\.d)\.(?= +(?:Let|Define|Assume|Suppose|Claim|Then|The|We)\b)"
    rf"|(?<={DISPLAY})|(?<={INLINE})(?=\s*(?:Let|Define|Assume|Suppose|Claim|Erratum)\b)"
)
CLOSED = re.compile(r"(?<!\\right)(?<!\.)\.(?:\s|\\[,;\\]|\\end\{\w+\*?\}|\})*$")
LIST_MARKER = re.compile(r"[\s>]*(?:[-*+]|\d+[.)])\s")
LIST_OPENING = re.compile(r"(?: (?:that|the following|the following holds?))?:? *\n")
KEYWORDS = {"suppose": "Assume"}


@dataclass(slots=True)
class Text:
    """Paragraphs as one string, and the part and paragraph at each offset where one starts.

    `items` holds the end of each list item, by its start.
    """

    string: str = ""
    parts: dict[int, tuple[Part, Paragraph]] = field(default_factory=dict)
    items: dict[int, int] = field(default_factory=dict)

    def between(self, start: int, end: int) -> list[Math | Link]:
        found = (self.parts[k][0] for k in range(start, end) if self.string[k] in (INLINE, DISPLAY, LINK))
        return [part for part in found if not isinstance(part, Words)]


@dataclass(frozen=True, slots=True)
class Found:
    """`words` is what follows the keyword, and `parts` what its placeholders stand for."""

    sentence: Sentence
    words: str
    parts: tuple[Math | Link, ...]
    start: int
    end: int


def text_of(paragraphs: Sequence[Paragraph]) -> Text:
    pieces: list[str] = []
    parts: dict[int, tuple[Part, Paragraph]] = {}
    items: dict[int, int] = {}
    length = 0
    for paragraph in paragraphs:
        start = length
        for part in paragraph.parts:
            if isinstance(part, Words):
                piece = re.sub(f"[\\s{INLINE}{DISPLAY}{LINK}]", " ", part.text)
            else:
                piece = LINK if isinstance(part, Link) else DISPLAY if part.display else INLINE
            if piece:
                parts[length] = (part, paragraph)
                pieces.append(piece)
                length += len(piece)
        pieces.append("\n")
        length += 1
        if any(isinstance(part, Words) and LIST_MARKER.match(part.markdown) for part in paragraph.parts[:1]):
            items[start] = length
    return Text("".join(pieces), parts, items)


def keyword_sentences(text: Text) -> Iterator[Found]:
    starts, position = list(text.parts), 0
    while match := KEYWORD.search(text.string, position):
        start, position = match.start("whole"), match.end()
        late = LATE_AFTER_INVITATION.match(text.string, start)
        if INVITATION.match(text.string, start) and not late and not match["late"]:
            continue
        word, after = (late["late"], late.end()) if late else (match["word"] or match["late"], match.end())
        keyword = KEYWORDS.get(word.lower(), word.capitalize())
        is_claim = keyword in ("Claim", "Erratum")
        position, words = not is_claim and _listed(text, after) or _plain(text, after, is_claim)
        parts = tuple(text.between(after, position))
        formulas = tuple(part for part in parts if isinstance(part, Math))
        place = _place(text, starts[bisect_right(starts, start) - 1], start, word)
        sentence = Sentence(keyword, _markdown(text.string[start:position], parts), place, formulas)
        yield Found(sentence, " ".join(words.split()), parts, start, position)


def _plain(text: Text, start: int, is_claim: bool) -> tuple[int, str]:
    end = _end(text, start, is_claim)
    return end, text.string[start:end]


def _listed(text: Text, start: int) -> tuple[int, str] | None:
    """The end and the words of a sentence whose clauses are the items of a list."""
    opening = LIST_OPENING.match(text.string, start)
    end, clauses = opening.end() if opening else start, []
    while opening and end in text.items and not KEYWORD.match(text.string[end : text.items[end]]):
        clauses.append(text.string[end : text.items[end]].rstrip(" \n.,;"))
        end = text.items[end]
    return (end - 1, "; ".join(clauses)) if clauses else None


def asides(text: Text, found: Sequence[Found]) -> Iterator[tuple[int, Sentence]]:
    """Each place where prose assumes something in the middle of a sentence."""
    starts, keyword_starts = list(text.parts), [sentence.start for sentence in found]
    for match in ASIDE.finditer(text.string):
        before = bisect_right(keyword_starts, match.start()) - 1
        if before < 0 or match.start() >= found[before].end:
            end = _end(text, match.end(), is_claim=False)
            words = _markdown(text.string[match.start() : end], text.between(match.start(), end))
            place = _place(
                text, starts[bisect_right(starts, match.start()) - 1], match.start(), match.group()
            )
            yield match.start(), Sentence("Assume", f"… {words}", place)


def _end(text: Text, position: int, is_claim: bool) -> int:
    """Where a sentence ends. It runs on to a display after it, and past one into words in lower case."""
    string = text.string
    if is_claim and (
        label := re.compile(r"\s*(?:[0-9.]*[0-9])?\s*(?:\([^()\n]*\))?\.").match(string, position)
    ):
        position = label.end()
    start = position
    while match := END.search(string, position):
        said, following = (
            string[start : match.start()].rstrip(),
            string[match.end() : match.end() + 40].lstrip(),
        )
        last = text.parts[start + len(said) - 1][0] if said[-1:] == DISPLAY else None
        if isinstance(last, Math):
            goes_on = bool(re.match(r"[a-z,]", following)) and not CLOSED.search(last.text)
        else:
            is_open = not said.endswith(INLINE) or is_claim and not re.search(FORMULA, said)
            goes_on = match.group() == "\n" and is_open and following[:1] in (DISPLAY, INLINE * is_claim)
        if not (goes_on and following):
            return match.end() - (match.group() == "\n")
        position = match.start() + 1
    return len(string)


def _markdown(words: str, parts: Sequence[Math | Link]) -> str:
    shown = iter(
        f"${' '.join(part.latex.split())}$" if isinstance(part, Math) else part.markdown for part in parts
    )
    return re.sub(PLACEHOLDER, lambda _: next(shown), " ".join(words.split()))


def _place(text: Text, offset: int, start: int, word: str) -> Place:
    """That of the keyword, which is the same occurrence of the word in the source as in the plain text."""
    place = text.parts[offset][0].place
    earlier = text.string[offset:start].count(word)
    found = [match.start() for match in re.finditer(re.escape(word), place.text)][earlier : earlier + 1]
    return Place(place.source, place.start + found[0], place.start + found[0] + len(word)) if found else place
