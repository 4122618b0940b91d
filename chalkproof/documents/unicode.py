"""Mathematical characters typed directly, as the LaTeX that they stand for."""

import re
import unicodedata
from functools import cache

from chalkproof.documents.tokens import spell

_NAMED = (
    "≤le ≥ge ⩽le ⩾ge ≠ne ≈approx ≡equiv ∝propto ∼sim ∈in ∉notin ×times ·cdot ⋅cdot ∙cdot ∘circ ⊙odot ⊗otimes "
    "±pm ∓mp ÷div ∑sum ∏prod ∫int ∂partial ∇nabla ∞infty √sqrt →to ←leftarrow ↦mapsto ⇒Rightarrow ⟹implies "
    "⇔iff ⟺iff ∀forall ∃exists ⊤top ⊺top ⟨langle ⟩rangle ‖| ∥| ∣mid …dots ⋯cdots ⌊lfloor ⌋rfloor "
    "⌈lceil ⌉rceil "
    "ℓell ≔coloneqq ≜triangleq ⊂subset ⊆subseteq ≻succ ⪰succeq ∆Delta ϵepsilon εepsilon ϕphi φphi ϑvartheta"
)
_SPELLINGS = {
    **{entry[0]: "\\" + entry[1:] for entry in _NAMED.split()},
    **dict.fromkeys("−–‐‑", "-"),
    **dict.fromkeys("′’", "'"),
    **dict.fromkeys("\u200b\u2060\u2061\u2062\ufeff\u00ad", " "),
    "∗": "*",
}
_STYLES = (("DOUBLE-STRUCK", "\\mathbb"), ("BOLD", "\\boldsymbol"), ("SCRIPT", "\\mathcal"))
_MODIFIERS = [*"¹²³ⱼⱽ", *map(chr, (*range(0x2B0, 0x2E5), *range(0x1D2C, 0x1DC0), *range(0x2070, 0x20A0)))]
_ABOVE, _BELOW = (
    "".join(each for each in _MODIFIERS if unicodedata.decomposition(each).startswith(place))
    for place in ("<super>", "<sub>")
)
SCRIPTS = re.compile(f"([{_ABOVE}]+)|[{_BELOW}]+")
# Each is read as the letter that it is a form of, unless a formula has both.
SECOND_FORMS = {"φ": ("ϕ", "\\varphi"), "ε": ("ϵ", "\\varepsilon")}


@cache
def as_latex(character: str) -> str:
    if character in _SPELLINGS:
        return _SPELLINGS[character]
    plain = unicodedata.normalize("NFKC", character)
    name = unicodedata.name(character, "")
    if name.startswith("CIRCLED "):
        return f"\\quad({plain})"
    if len(plain) == 1 and plain != character:
        style = next((command for word, command in _STYLES if word in name.split()), "")
        return f"{style}{{{as_latex(plain)}}}" if style else as_latex(plain)
    if greek := re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", name):
        letter = greek[2].lower().replace("lamda", "lambda")
        return "\\" + (letter if greek[1] == "SMALL" else letter.capitalize())
    accented = unicodedata.normalize("NFD", character)
    if accent := {"\u0302": "\\hat", "\u0304": "\\bar"}.get(accented[1:]):
        return f"{accent}{{{accented[0]}}}"
    return character


def script_as_latex(run: str) -> str:
    """`⁻¹` is `^{-1}`, and `ᵢⱼ` is `_{ij}`."""
    match = SCRIPTS.fullmatch(run)
    inside = spell(map(as_latex, run))
    return f"{'^' if match and match[1] else '_'}{{{inside}}}"
