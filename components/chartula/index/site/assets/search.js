// `rows` holds [heading, note, other spellings, address], the most cited first.
const STEP = 40;
const box = document.querySelector("input[name=q]");
const [summary, results, more] = ["status", "results", "more"].map((id) => document.getElementById(id));

// Case, accents, u and v, i, j and y, and ae and e do not count.
const fold = (text) =>
  text.toLowerCase().normalize("NFKD").replace(/\p{M}/gu, "").replace(/æ|œ|ae/g, "e")
    .replaceAll("v", "u").replace(/[jy]/g, "i").replace(/[^\p{L}\p{N}\n]+/gu, " ");

const lines = rows.map(([heading, , spellings]) => ` ${heading} ${spellings} `.replaceAll("\n", " "));
const texts = fold(lines.join("\n")).split("\n");
let found = [];

function element(tag, text, ...children) {
  const made = document.createElement(tag);
  made.append(text, ...children);
  return made;
}

function showMore() {
  const shown = results.children.length;
  for (const [heading, note, , address] of found.slice(shown, shown + STEP)) {
    const [headword, ...rest] = heading.split("\t");
    const link = element("a", element("b", headword), ` ${rest.join(" ")}`);
    link.href = `site/${address}`;
    results.append(element("li", link, element("small", note)));
  }
  more.hidden = results.children.length >= found.length;
}

function search() {
  const words = fold(box.value).split(" ").filter(Boolean);
  // First the headwords that were typed, then words that begin so, then matches inside a word.
  const ranks = [[], [], [], []];
  if (words.length) {
    const [whole, starts] = [` ${words.join(" ")} `, words.map((word) => ` ${word}`)];
    texts.forEach((text, index) => {
      if (!words.every((word) => text.includes(word))) return;
      const opens = starts.every((start) => text.includes(start));
      const rank = text.startsWith(whole) ? 0 : !opens ? 3 : text.startsWith(starts[0]) ? 1 : 2;
      ranks[rank].push(rows[index]);
    });
  }
  found = ranks.flat();
  summary.textContent = !words.length ? "" : found.length ? `${found.length.toLocaleString("en")} found` : "Nothing found";
  results.replaceChildren();
  showMore();
}

box.addEventListener("input", search);
box.form.addEventListener("submit", (event) => event.preventDefault());
more.addEventListener("click", showMore);
// The way back from a result leads to the same results.
results.addEventListener("click", () => history.replaceState(null, "", `?q=${encodeURIComponent(box.value)}`));
box.value ||= new URLSearchParams(location.search).get("q") ?? "";
search();

// index.html#place-patavia leads to that entry, on whichever page it now stands.
function followLink() {
  const cited = location.hash && rows.find((row) => row[3].endsWith(location.hash));
  if (cited) location.replace(`site/${cited[3]}`);
}
addEventListener("hashchange", followLink);
followLink();
