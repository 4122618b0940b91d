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
  const [near, { width, height }] = [link.getBoundingClientRect(), preview.getBoundingClientRect()];
  const fitsBelow = near.bottom + PREVIEW_GAP + height < innerHeight;
  const left = Math.min(near.left, document.documentElement.clientWidth - width - PREVIEW_GAP);
  preview.style.left = `${scrollX + Math.max(PREVIEW_GAP, left)}px`;
  preview.style.top = `${scrollY + (fitsBelow ? near.bottom + PREVIEW_GAP : near.top - PREVIEW_GAP - height)}px`;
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
