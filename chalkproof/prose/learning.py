"""Take from a formula what later steps may use: types, bounds, definitions and relations."""

import re
from dataclasses import replace

from chalkproof.documents.model import Math
from chalkproof.formulas.declarations import FLIPPED, subjects
from chalkproof.formulas.inference import plain
from chalkproof.formulas.shapes import is_capital
from chalkproof.formulas.statements import split
from chalkproof.formulas.syntax import (
    EMPTY,
    Chain,
    Node,
    core,
    is_group,
    is_mark,
    items,
    names,
    parts,
    scripts,
    spelling,
)
from chalkproof.prose.cues import framing
from chalkproof.prose.evidence import is_variant
from chalkproof.prose.forms import has_derivative, is_bare, is_zero
from chalkproof.prose.knowledge import Kind, Knowledge, Known
from chalkproof.prose.names import (
    LETTER,
    PI,
    is_constant,
    is_phrase,
    letters,
    mentions,
    subject,
    transposed_names,
)
from chalkproof.prose.passages import Passage
from chalkproof.prose.roles import Role
from chalkproof.prose.wording import (
    constant_of,
    is_given_anew,
    is_named_other_activation,
    is_named_sigmoid,
    is_reintroduced,
    words_denied,
    words_on,
)

INDEX = Node("name", "i")
_USED_SIGNS = {"eq", "define", "in", "colon", "to", "assign", "approx", "implies", "iff", *FLIPPED}
BARRED = re.compile(r"\\(?:bar|overline)\{.+\}")


def relation(left: Node, sign: str, *others: Node) -> Node:
    return Node(
        "relation", " ".join([sign] * len(others)), (left, *others), (left.span[0], others[-1].span[1])
    )


def whole(chain: Chain) -> Node | None:
    trees = chain.trees
    if len(trees) < len(chain.sides):
        return None
    signs = " ".join(sign.name for sign in chain.signs)
    return Node("relation", signs, tuple(trees), chain.span) if signs else trees[0]


class Learner:
    """Adds to `knowledge` what one formula says."""

    def __init__(self, knowledge: Knowledge, math: Math, passage: Passage) -> None:
        self.knowledge, self.math, self.passage = knowledge, math, passage
        self.is_in_margin = False

    def state(self, text: str) -> None:
        """Learn a type or a definition that the text implies, as if it had this formula."""
        stated, fact = Learner(self.knowledge, replace(self.math, text=text), self.passage), split(text)[0]
        if not stated.declaration(fact):
            stated.chain(fact, ["definition"])
        self.knowledge = stated.knowledge

    def declaration(self, chain: Chain) -> bool:
        """Learn from a chain that only says what its names are. Is it one?"""
        tree = whole(chain)
        signs = [sign.name for sign in chain.signs]
        if transposed := transposed_names(*chain.trees):
            self.knowledge = replace(self.knowledge, transposed=self.knowledge.transposed | transposed)
        if signs and tree is None or not set(signs) <= _USED_SIGNS or tree and _is_perpendicular(tree):
            written = frozenset(map(plain, LETTER.findall(self.math.text[slice(*chain.span)])))
            unused = Known("unused", str(self.passage.offset), EMPTY, self.math, self.passage, written)
            self.knowledge = self.knowledge.adding(unused)
        if "approx" in signs and (first := chain.sides[0].tree):
            estimate = Known("estimate", spelling(first), first, self.math, self.passage, frozenset())
            self.knowledge = self.knowledge.adding(estimate)
        for remark in chain.conditions:
            self._membership(remark.children[0] if remark.kind == "forall" else remark, ())
        if tree is not None and not signs:
            self._mention(tree)
        elif signs == ["sim"] and (drawn := chain.sides[0].tree):
            self._words(items(drawn), ["random"])
        elif signs == ["ne"] and tree and is_zero(tree.children[1]):
            self._words(items(tree.children[0]), ["nonzero"])
        elif signs in (["succ"], ["succeq"]) and tree and is_zero(tree.children[1]):
            word = "positive_definite" if signs == ["succ"] else "positive_semidefinite"
            self._words(tuple(filter(_is_capital, items(tree.children[0]))), ["matrix", word])
        elif signs[:1] == ["assign"] and (updated := chain.sides[0].tree):
            self.update(updated)
        return not signs or tree is not None and self._membership(tree, chain.conditions)

    def _mention(self, tree: Node) -> None:
        for item in items(tree) if not re.search("mean|average", self.passage.nearby) else ():
            if BARRED.fullmatch(item.text):
                self._add("unused", item.text, item)
        if word := constant_of(self.passage):
            function = Node("name", self.passage.function)
            self._add("word", function.text, function, (tree,), word=word)
        name = parts(tree, "product")[0].text
        if name == "\\sigma" and is_named_sigmoid(self.passage) and not self.knowledge.definition(name):
            self.state(rf"{name}(u) = \frac{{1}}{{1 + e^{{-u}}}}")
        if is_given_anew(self.passage) or self._was_no_likelihood(tree):
            self.update(tree)
        if is_reintroduced(self.passage):
            keys = [key for item in items(tree) if (key := subject(item)) and self._is_from_elsewhere(key)]
            self.knowledge = self.knowledge.forgetting(keys, ("type", "word", "bound"))
        if name == "\\sigma" and is_named_other_activation(self.passage) and self._is_from_elsewhere(name):
            self.update(tree)
            self.state(rf"{name}: \mathbb{{R}} \to \mathbb{{R}}")
        if denied := words_denied(self.passage):
            keys = [subject(item, item) or spelling(item) for item in _members(items(tree))]
            self.knowledge = self.knowledge.denying(keys, denied)
        self._words(items(tree), words_on(self.passage))

    def _was_no_likelihood(self, name: Node) -> bool:
        """The `L` of a loss is often taken up again for a likelihood."""
        old = self.knowledge.definition(name.text) if self.passage.before.endswith("likelihood ") else None
        return bool(
            old
            and self._is_from_elsewhere(old.key)
            and "likelihood" not in old.passage.earlier + old.passage.later
        )

    def _is_from_elsewhere(self, key: str) -> bool:
        about = [old for old in self.knowledge.items if old.key == key]
        return all(old.passage.region != self.passage.region for old in about)

    def _membership(self, tree: Node, remarks: tuple[Node, ...]) -> bool:
        named = subjects(tree) if tree.kind == "relation" else ()
        signs = tree.text.split()
        is_bound = bool(named) and signs[0] in FLIPPED
        if (
            not named
            or is_bound
            and not all(is_constant(side) for side in tree.children if items(side) != named)
        ):
            return False
        for item in _members(named):
            key = subject(item, item) or spelling(item)
            if is_bound:
                sides = tuple(item if items(side) == named else side for side in tree.children)
                self._add("bound", key, replace(tree, children=sides), about=item)
            elif signs[0] != "eq" or tree.children[1].kind == "signed":
                self.knowledge = self.knowledge.forgetting(
                    [key] * self._is_from_elsewhere(key), ("word", "bound")
                )
                self._type(key, tree, remarks, item)
            elif is_zero(items(tree.children[1])[0]):  # An index from 0 may run past what it indexes.
                self._add("unused", key, tree, about=item)
        self._words(named, words_on(self.passage))
        return True

    def _type(self, key: str, tree: Node, remarks: tuple[Node, ...], item: Node) -> None:
        here = (old for old in self.knowledge.items if old.passage.region == self.passage.region)
        sets = [old.tree.children[1:] for old in here if (old.kind, old.key) == ("type", key)]
        new = self._add("type", key, tree, remarks, about=item)
        if sets and sets != [tree.children[1:]]:
            self.knowledge = self.knowledge.adding(replace(new, is_changed=True))

    def _words(self, named: tuple[Node, ...], words: list[str]) -> None:
        if len(named) > 1 and is_zero(scripts(named[0])[1]) and named != tuple(_members(named)):
            words = [*words, "from_zero"]
        for item in _members(named) if words else ():
            for word in words if not is_constant(item) else ():
                self._add("word", subject(item, item) or spelling(item), item, about=item, word=word)

    def chain(self, chain: Chain, roles: list[Role]) -> Known | None:
        """Learn from a chain of relations, and give the last thing that it said."""
        trees = [side.tree for side in chain.sides]
        signs = [sign.name for sign in chain.signs]
        equal = next((at for at, sign in enumerate(signs) if sign not in ("eq", "define")), len(signs))
        first, bodies = trees[0], [tree for tree in trees[1 : equal + 1] if tree]
        space = trees[-1] if signs[equal:] == ["in"] else None
        if first and space and (first.kind == "name" or is_bare(first)) and "\\mathbb{R}" in spelling(space):
            self._membership(relation(first, "in", space), chain.conditions)
        latest = None
        for role, left, sign, right in zip(roles, trees, signs, trees[1:], strict=False):
            if role == "premise" and left and right:
                latest = self.relation("premise", relation(left, sign, right), chain.conditions)
        key = subject(first, bodies[0] if bodies else first) if first else None
        if first and roles[0] == "update":
            self.update(first)
            return self._fixed_point(first, bodies) if self.math.display else latest
        if first and key and roles[0] == "definition":
            self.definition(key, first, bodies, chain.conditions)
            return latest or self.knowledge.definition(key)
        if first and bodies and roles[0] == "step":
            old = self.knowledge.definition(key or "")
            if old and old.tree.children[0] == first:
                self.rederived(old, bodies[-1])
                return latest or self.knowledge.definition(old.key)
            return latest or self.relation("result", relation(first, "eq", bodies[-1]), chain.conditions)
        return latest

    def definition(self, key: str, head: Node, bodies: list[Node], remarks: tuple[Node, ...]) -> None:
        """A number for a name is the value in an example. It leaves what the name means as it was."""
        if not bodies:
            self.update(head)
            return
        if head.text in ("i", "j", "k") and bodies[0].kind == "name":
            return  # a case of an index, which says nothing of the next sum over it
        is_case = is_bare(head) and bodies[0].kind == "name" and len(bodies) == 1 and not self.math.display
        if self._is_a_value(head, bodies) or is_case and framing.GIVEN.search(self.passage.lead):
            value = relation(head, "eq", bodies[0])
            self.knowledge = self.knowledge.leaving_case(key, value)
            self._add("premise", key, value, is_example=True)
            return
        if "#" not in key and scripts(head)[1].text in ("i", "j", "k") and not is_phrase(key):
            self._add("premise", key, relation(head, "eq", bodies[0]))  # every member has this value
            return
        arguments = letters(*parts(head, "product")[1:])
        if (
            len(key) == 1 and key.islower() and arguments & letters(bodies[0])
        ):  # `h(x) = x^2 - 1 = 0` holds at some `x`
            bodies = [body for body in bodies if not is_constant(body)]
        self._free_parameters(arguments)
        if old := self.knowledge.definition(key):
            self.knowledge = self.knowledge.forgetting([key])
        new = self._add("definition", key, relation(head, "eq", *bodies), remarks)
        is_here = old is not None and old.passage.region == self.passage.region and old.tree != new.tree
        is_one_case = old is not None and is_here and is_variant(old.tree, head, bodies[-1])
        self.knowledge = self.knowledge.adding(
            replace(new, is_changed=old is not None, is_one_case=is_one_case)
        )
        self._words((head,), words_on(self.passage))

    def _free_parameters(self, parameters: set[str]) -> None:
        """The `y` of a new `f(x, y)` is not the function of `x` that it was in an earlier section."""
        defined = filter(None, map(self.knowledge.definition, parameters))
        earlier = (old for old in defined if old.passage.region != self.passage.region)
        if tied := [old.key for old in earlier if old.letters & parameters - {old.key}]:
            self.knowledge = self.knowledge.forgetting(tied)

    def _is_a_value(self, head: Node, bodies: list[Node]) -> bool:
        """`f(x_0) = 1`, and inline `T(x) = t` or `p(x) = 0`, give its value in the case at hand."""
        is_number = all(is_constant(body) and core(body).kind != "matrix" for body in bodies)
        if head.kind != "product" or head.children[0].text.startswith("\\operatorname"):
            return is_number
        is_other_name = bodies[-1].kind == "name" and letters(head).isdisjoint(letters(*bodies))
        is_case = is_number and (is_zero(bodies[0]) or not framing.DEFINING.search(self.passage.lead))
        is_at_a_point = is_number and any(node.kind == "script" for node in head.children[-1].walk())
        return is_at_a_point or not self.math.display and (is_other_name or is_case)

    def rederived(self, old: Known, body: Node) -> None:
        """Add to a definition a formula that was worked out for the name."""
        head, *bodies = old.tree.children
        stated = old.stated or len(bodies)
        tree = relation(head, "eq", *bodies[:stated], body)
        self.knowledge = self.knowledge.adding(replace(old, tree=tree, stated=stated))

    def update(self, head: Node) -> None:
        self.knowledge = self.knowledge.forgetting([subject(head, head) or ""])

    def _fixed_point(self, head: Node, bodies: list[Node]) -> Known | None:
        """What looks like an update is an equation if the next formula solves it, and only for that one."""
        aside = Learner(self.knowledge, self.math, self.passage)
        return aside.relation("update", relation(head, "eq", *bodies)) if len(bodies) == 1 else None

    def relation(self, kind: Kind, tree: Node, remarks: tuple[Node, ...] = ()) -> Known:
        """A derivative that is given a new value has moved to another point."""
        key = spelling(tree.children[0] if has_derivative(tree.children[0]) and kind == "premise" else tree)
        return self._add(kind, key, tree, remarks)

    def _add(
        self,
        kind: Kind,
        key: str,
        tree: Node,
        remarks: tuple[Node, ...] = (),
        about: Node | None = None,
        word: str = "",
        is_example: bool = False,
    ) -> Known:
        named = frozenset(letters(tree) if about is None else letters(core(about)) or {about.text} & {PI})
        used = frozenset(mentions(tree))
        new = Known(kind, key, tree, self.math, self.passage, named, used, remarks, word, is_example)
        new = replace(new, is_reason=True) if self.is_in_margin and kind != "type" else new
        self.knowledge = self.knowledge.adding(new)
        return new


def _is_perpendicular(tree: Node) -> bool:
    return any(is_mark(factor, "\\perp") for factor in parts(tree, "product"))


def _is_capital(item: Node) -> bool:
    return core(item).kind == "name" and is_capital(core(item).text)


def _members(named: tuple[Node, ...]) -> list[Node]:
    r"""The items of a list, with `x_1, \dots, x_n` as `x_i`."""
    if not any(is_mark(item, "\\dots") for item in named):
        return list(named)
    families = []
    for base, below, above in map(scripts, named):
        if base.kind == "name" and is_group(above, "()"):
            families.append(Node("script", "", (base, EMPTY, replace(above, children=(INDEX,))), base.span))
        elif base.kind == "name" and below != EMPTY and len(names(below)) < 2:
            families.append(Node("script", "", (base, INDEX, EMPTY), base.span))
    return list(dict.fromkeys(families))
