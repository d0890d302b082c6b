// Every page works without this file. It adds the reader's zone, live updates and a few shortcuts.

const POLL_MS = 5000;
const $ = (selector, root = document) => root.querySelector(selector);
const $$ = (selector, root = document) => [...root.querySelectorAll(selector)];

async function fetchPage(headers = {}) {
  const response = await fetch(location.href, { headers: { Accept: "text/html", ...headers } });
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

function show(page) {
  for (const part of ["main", "body > footer"]) $(part).replaceWith($(part, page));
  $("#fresh").hidden = true;
}

// The server writes all times, so that charts, days and forms agree on the zone.
async function adoptZone() {
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  document.cookie = `zone=${encodeURIComponent(zone)}; path=/; max-age=31536000; samesite=lax`;
  if (zone !== $("main").dataset.zone && "redraw" in $("main").dataset) show(await fetchPage());
}

// Figures change in place. Whatever would move the text waits until the reader asks, or looks away.
function blend(page) {
  const stories = (root) => $$("[data-item]", root).map((item) => item.dataset.item);
  const bursts = (root) => $$("[data-burst]", root).map((item) => item.dataset.burst);
  const failing = (root) => $("#failure", root)?.textContent;
  const figures = new Map($$("[data-figures]", page).map((each) => [each.dataset.figures, each]));
  for (const old of $$("[data-figures]")) {
    const fresh = figures.get(old.dataset.figures);
    if (fresh) old.replaceChildren(...fresh.cloneNode(true).childNodes);
  }
  const unseen = (list) => new Set(list(page).filter((id) => !list(document).includes(id))).size;
  const counted = (count, one, many) => count && `${count} new ${count === 1 ? one : many}`;
  const news = [
    failing(page) && failing(page) !== failing(document) && "Sources are failing",
    counted(unseen(bursts), "burst", "bursts"),
    counted(unseen(stories), "story", "stories"),
  ].filter(Boolean);
  const prominent = ".headline, .notice, .plot, h1, [data-article]";
  const reading = (root) => $$(prominent, root).map((each) => each.textContent).join();
  $("#fresh span").textContent = news.join(", ") || "Updated";
  $("#fresh").hidden = !news.length && reading($("main", page)) === reading($("main"));
}

async function followChanges() {
  let version = $("main").dataset.version;
  while (true) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    // The past has no version, but the slider can lead back to the present.
    if (!("version" in $("main").dataset)) continue;
    try {
      const latest = await (await fetch("/pulse")).text();
      if (latest !== version && latest !== $("main").dataset.version) {
        const address = location.href;
        const page = await fetchPage({ "X-Unseen": "1" });
        if (address !== location.href) continue; // The slider has moved.
        version = latest;
        if (document.hidden && !scrollY && !$("main :focus")) show(page);
        else blend(page);
      }
      $("#offline").hidden = true;
    } catch {
      $("#offline").hidden = false;
    }
  }
}

function sliderTime(slider) {
  return new Date(slider.valueAsNumber * 60_000);
}

document.addEventListener("input", ({ target }) => {
  if (target.id !== "rewind") return;
  const options = { timeZone: $("main").dataset.zone, dateStyle: "short", timeStyle: "short" };
  // Swedish writes dates as the field wants them.
  $("#as-of").value = sliderTime(target).toLocaleString("sv", options).replace(" ", "T");
  target.setAttribute("aria-valuetext", $("#as-of").value.replace("T", " "));
});

document.addEventListener("change", async ({ target }) => {
  if (target.id !== "rewind") return;
  const url = new URL(location);
  if (target.value === target.max) url.searchParams.delete("as_of");
  else url.searchParams.set("as_of", sliderTime(target).toISOString().replace(".000", ""));
  history.replaceState(null, "", url);
  const page = await fetchPage();
  if (url.href !== location.href) return; // The slider has moved on.
  $("body > header").replaceWith($("body > header", page));
  show(page);
  $("#rewind").focus();
});

document.addEventListener("click", async ({ target }) => {
  if (target.closest("#fresh button")) {
    show(await fetchPage());
    $("main").focus({ preventScroll: true });
  }
  for (const menu of $$("details.menu[open]")) menu.open = menu.contains(target);
});

document.addEventListener("submit", ({ target, submitter }) => {
  if ("slow" in target.dataset && submitter) submitter.textContent = target.dataset.slow;
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") {
    for (const menu of $$("details.menu[open]")) {
      menu.open = false;
      $("summary", menu).focus();
    }
  }
  if (event.target.closest("input, textarea, select") || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "/") {
    event.preventDefault();
    $("input[type=search]").focus();
  } else if (event.key === "j" || event.key === "k") {
    const links = $$("main a.headline").filter((link) => link.checkVisibility());
    links[Math.max(0, links.indexOf(document.activeElement) + (event.key === "j" ? 1 : -1))]?.focus();
  }
});

adoptZone().catch(() => {}); // An error page stays as it is.
followChanges();
