// Pointing at a link to a claim, or tabbing to it, shows what the claim says without leaving the page.
"use strict";

const PREVIEW_GAP = 8;
const PREVIEW_LETTERS = 200;
const claimsByAddress = new Map(window.searchIndex.filter((e) => e.verdict).map((e) => [e.address, e]));
const preview = make("aside", { id: "preview", role: "tooltip", hidden: true });

function showPreview(link, claim) {
  const words = claim.text.slice(0, PREVIEW_LETTERS) + (claim.text.length > PREVIEW_LETTERS ? "…" : "");
  preview.replaceChildren(
    make("p", { className: "row" }, make("b", {}, claim.title), badge(claim)),
    claim.formula ? make("span", { className: "math display" }, claim.formula) : make("p", {}, words),
  );
  typesetOpenFormulas();
  preview.hidden = false;
  placePreview(link);
}

// In a graph it keeps clear of the boxes, since those joined to this one are lit.
function placePreview(link) {
  const { width, height } = preview.getBoundingClientRect();
  const { top, bottom } = (link.closest(".canvas") ?? link).getBoundingClientRect();
  const below = bottom + PREVIEW_GAP + height < innerHeight || top < innerHeight - bottom;
  const within = (wanted, most) => Math.max(PREVIEW_GAP, Math.min(wanted, most - PREVIEW_GAP));
  const x = within(link.getBoundingClientRect().left, document.documentElement.clientWidth - width);
  const y = within(below ? bottom + PREVIEW_GAP : top - PREVIEW_GAP - height, innerHeight - height);
  Object.assign(preview.style, { left: `${scrollX + x}px`, top: `${scrollY + y}px` });
}

function previewTarget({ target, pointerType }) {
  const link = pointerType !== "touch" && target.closest("main a:not(.topic a, .standing a, .current)");
  const claim = link && claimsByAddress.get(link.getAttribute("href"));
  if (claim && document.documentElement.dataset.ready) showPreview(link, claim);
  else preview.hidden = true;
}

document.body.append(preview);
for (const event of ["pointerover", "focusin"]) document.addEventListener(event, previewTarget);
document.addEventListener("keydown", (event) => (preview.hidden ||= event.key === "Escape"));
