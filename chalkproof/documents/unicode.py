"""Mathematical characters typed directly, as the LaTeX that they stand for."""

import re
import unicodedata
from functools import cache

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
SCRIPTS = re.compile("([⁰¹²³⁴-⁹⁺⁻ⁿⁱᵀ]+)|[₀-₉₊₋ᵢⱼₖₙₜ]+")


@cache
def as_latex(character: str) -> str:
    if character in _SPELLINGS:
        return _SPELLINGS[character]
    plain = unicodedata.normalize("NFKC", character)
    name = unicodedata.name(character, "")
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
    inside = "".join(map(as_latex, run)).replace("T", "\\top")
    return f"{'^' if match and match[1] else '_'}{{{inside}}}"
