const PAGE = 100;
const byId = (id) => document.getElementById(id);
const errorsByRun = JSON.parse(byId("data").textContent);
// Each filter, and the values under which it lists an error.
const filters = {
  kind: (error) => [error.kind],
  label: (error) => [error.expected, error.predicted],
  language: (error) => [error.language],
};
let matching = [];

for (const [id, valuesOf] of Object.entries(filters)) {
  const values = [...new Set(errorsByRun.flat().flatMap(valuesOf))].filter(Boolean).sort();
  byId(id).append(new Option("all", ""), ...values.map((value) => new Option(value, value)));
}

function matches(error) {
  const wording = error.charter + " " + error.pieces.map(([text]) => text).join("");
  return (
    Object.entries(filters).every(([id, of]) => !byId(id).value || of(error).includes(byId(id).value)) &&
    wording.toLowerCase().includes(byId("search").value.toLowerCase())
  );
}

function showMore() {
  const list = byId("list");
  for (const error of matching.slice(list.rows.length, list.rows.length + PAGE)) {
    const row = list.insertRow();
    for (const key of ["charter", "kind", "expected", "predicted", "score"]) {
      row.insertCell().textContent = error[key];
    }
    row.cells[0].title = `from character ${error.offset}`;
    const context = row.insertCell();
    for (const [textContent, side] of error.pieces) {
      context.append(Object.assign(document.createElement("span"), { textContent, className: `side${side}` }));
    }
  }
  byId("more").hidden = list.rows.length === matching.length;
}

function update() {
  const run = byId("run").selectedIndex;
  document.querySelectorAll(".run").forEach((section, index) => (section.hidden = index !== run));
  matching = errorsByRun[run].filter(matches);
  byId("count").textContent = `${matching.length} of ${errorsByRun[run].length}`;
  byId("list").replaceChildren();
  showMore();
}

document.addEventListener("input", update);
byId("more").addEventListener("click", showMore);
update();
