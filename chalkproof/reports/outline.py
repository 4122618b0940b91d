"""From a course's notes to a report that has no verdicts yet: its claims, their pages and their links."""

import re
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import networkx as nx

from chalkproof.checking.places import shown
from chalkproof.course.ids import unknown_id
from chalkproof.course.loading import Course
from chalkproof.course.passages import Passage
from chalkproof.course.user_code import origin
from chalkproof.documents.model import Link, Paragraph, Place, slug
from chalkproof.errors import UserError, suggestion
from chalkproof.grading.exercise import Exercise
from chalkproof.publishing import RESERVED_PAGES, page_name
from chalkproof.reports.entries import entry_of
from chalkproof.reports.model import Entry, Report, Topic

LABEL = re.compile(r"(?:\\label\{|\{#|\b(?:id|name)=[\"']|:label:[ `]+|^\()([^\s{}()\"'`]+)", re.MULTILINE)


def outline(course: Course, command: str) -> tuple[Report, dict[Passage, Entry]]:
    """Raises UserError for a repeated id, an unknown id or a cycle."""
    files = _in_order(course.notes.by_file, course)
    if not files:
        raise UserError(
            "holds no notes (.md, .qmd, .tex or .ipynb); `chalkproof init` writes some", shown(course.root)
        )
    passages = [passage for found in files.values() for passage in found]
    claims = _claims(passages, course)
    taken = set(RESERVED_PAGES)
    pages = {claim: page_name(claim.id, taken) for claim in claims.values()}
    topic_pages = {path: page_name(f"topic-{_topic_name(path, course.root)}", taken) for path in files}
    links = _links(files, pages, topic_pages)
    titles = {label: f"({p.title})" for p in passages for math in p.formulas for label in math.labels}
    titles |= {passage.id: passage.title for passage in (*passages, *claims.values())}
    uses = _dependencies(claims, links)
    entries = {
        passage: entry_of(
            passage,
            [_with_known_links(paragraph, links, titles) for paragraph in passage.paragraphs],
            course.root,
            pages.get(passage, ""),
            uses.get(passage, []),
        )
        for passage in passages
    }
    topics = [_topic(path, found, entries, topic_pages[path], course) for path, found in files.items()]
    return Report(course.title, command, topics, links), entries


def _topic_name(path: Path, root: Path) -> str:
    inside = path.relative_to(root).with_suffix("")
    return (inside.parent if inside.name == "notes" and inside.parent.parts else inside).as_posix()


def _in_order(files: dict[Path, list[Passage]], course: Course) -> dict[Path, list[Passage]]:
    """The topics that the settings list come first, and the rest by name, with 2 before 10."""
    listed, names = course.settings.topics, {path: _topic_name(path, course.root) for path in files}
    for topic in listed if course.settings.root == course.root else ():
        if not any(Path(name).is_relative_to(topic) for name in names.values()):
            message = f"the `topics` setting names `{topic}`, which has no notes"
            raise UserError(message + suggestion(topic, names.values()), shown(course.root))

    def position(path: Path) -> tuple[int, list[str]]:
        name = names[path]
        rank = next((k for k, topic in enumerate(listed) if Path(name).is_relative_to(topic)), len(listed))
        return rank, [piece.zfill(9) if piece.isdigit() else piece for piece in re.split(r"(\d+)", name)]

    return {path: files[path] for path in sorted(files, key=position)}


def _topic(
    path: Path, passages: list[Passage], entries: dict[Passage, Entry], page: str, course: Course
) -> Topic:
    """A lone heading at the top names the topic, and is not shown again."""
    root = passages[0].sections[0]
    tops = [passage for passage in passages if passage.sections[0] in root.blocks]
    head = tops[0] if len(tops) == 1 and not root.title else passages[0]
    title = head.sections[0].title or _topic_name(path, course.root)
    for passage in (passages[0], head):
        entries[passage].level = 0
    return Topic(title, page, path.resolve(), [entries[passage] for passage in passages])


def _claims(passages: list[Passage], course: Course) -> dict[str, Passage]:
    named = defaultdict(list)
    for passage in passages:
        named[passage.id].append(passage)
    attached = _ids_with_evidence(course, named)
    claims = [passage for passage in passages if passage.states_claim or passage.id in attached]
    for passage in (*claims, *(passage for passage in passages if passage.sections[0].anchor)):
        rivals = [other for other in named[passage.id] if other in claims or other.sections[0].anchor]
        if len(rivals) > 1:
            first = f"{shown(rivals[0].place.path)}:{rivals[0].place.line}"
            message = (
                f"the id `{passage.id}` is repeated; it is first used at {first}. Give each its own anchor"
            )
            raise _error(message, rivals[1].place)
    return {claim.id: claim for claim in claims}


def _ids_with_evidence(course: Course, known: dict[str, list[Passage]]) -> set[str]:
    """A figure or a derivation may also stand in a section that is no claim."""
    found = set()
    for item in course.attached:
        for attachment in item.properties if isinstance(item, Exercise) else [item]:
            if attachment.claim not in known:
                path, line = origin(attachment.function)
                raise UserError(unknown_id(attachment.claim, known), shown(path), line)
            if not getattr(attachment, "illustrates", False):
                found.add(attachment.claim)
    return found


def _links(
    files: dict[Path, list[Passage]], pages: dict[Passage, str], topic_pages: dict[Path, str]
) -> dict[str, tuple[str, str]]:
    """Claims take precedence over other sections, those over equations, and those over any other label."""
    links: dict[str, tuple[str, str]] = {}
    for path, passages in files.items():
        sources = passages[0].notes.document.sources
        links |= {
            label: (topic_pages[path], "") for source in sources for label in LABEL.findall(source.text)
        }
    for path, passages in files.items():
        for passage in passages:
            target = (pages[passage], "") if passage in pages else (topic_pages[path], slug(passage.id))
            links |= {label: target for math in passage.formulas for label in math.labels}
            links[passage.id] = target
    return links | {claim.id: (page, "") for claim, page in pages.items()}


def _dependencies(claims: dict[str, Passage], links: dict[str, tuple[str, str]]) -> dict[Passage, list[str]]:
    graph = nx.DiGraph()
    graph.add_nodes_from(claims)
    for claim in claims.values():
        named = [(link.target, link.place) for link in claim.links if not link.bare or link.target in links]
        named += [(cited, step.place) for step in claim.steps.values() for cited in step.cites]
        for target, place in named:
            if target not in links:
                raise _error(unknown_id(target, links), place)
            if target in claims and target != claim.id and not graph.has_edge(claim.id, target):
                graph.add_edge(claim.id, target, place=place)
    if not nx.is_directed_acyclic_graph(graph):
        cycle = nx.find_cycle(graph)
        names = " → ".join([cycle[0][0], *(used for _, used in cycle)])
        raise _error(f"these claims use each other in a cycle: {names}", graph.edges[cycle[0]]["place"])
    return {claim: list(graph[claim.id]) for claim in claims.values()}


def _with_known_links(
    paragraph: Paragraph, links: dict[str, tuple[str, str]], titles: dict[str, str]
) -> Paragraph:
    """A link that is only an id is shown by its target's title."""

    def titled(link: Link) -> Link:
        if link.target not in links or not (link.bare or link.text in ("", link.target)):
            return link
        return replace(link, bare=False, text=titles.get(link.target, link.target))

    return replace(paragraph, parts=tuple(titled(p) if isinstance(p, Link) else p for p in paragraph.parts))


def _error(message: str, place: Place) -> UserError:
    return UserError(message, shown(place.path), place.line)
