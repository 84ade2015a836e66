// Draws the report from the JSON in the page. The address's fragment, "#FILE-LINE" with the file's
// number, says what is chosen. Strings reach the document only through append(), so as text.
"use strict";

const byId = id => document.getElementById(id);
const report = JSON.parse(byId("data").textContent);
const fileNumbers = new Map(report.files.map((file, number) => [file.name, number]));
const sites = new Map();
for (const nest of report.nests.filter(nest => nest.site))
  sites.set(nest.site, [...sites.get(nest.site) ?? [], nest]);
const copies = report.problems.filter(problem => problem.kind === "copy");
const worthALook = report.problems.filter(problem => !problem.harmless);
const mostLinks = 12;

function make(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes))
    element.setAttribute(name, value);
  children.flat().filter(child => child).forEach(child => element.append(child));
  return element;
}

const tag = (kind, text = kind) => make("span", {class: `tag ${kind}`}, text);
const faint = text => text && make("p", {class: "faint"}, text);
const number = value => value.toLocaleString("en");
const fragmentOf = place => `#${fileNumbers.get(place.file)}-${place.line}`;
const covers = (mark, line) => mark.line <= line && line <= (mark.end_line ?? mark.line);
const fusedWith = nest => sites.get(nest.site)?.length > 1 ? sites.get(nest.site) : [];

function link(place, text = [place.file, place.line].filter(part => part).join(":")) {
  return fileNumbers.has(place.file) && place.line ? make("a", {href: fragmentOf(place)}, text) : text;
}

function inBytes(bytes) {
  const unit = Math.max(0, Math.min(4, Math.floor(Math.log10(bytes) / 3)));
  return `${Number((bytes / 1000 ** unit).toPrecision(3))} ${["B", "kB", "MB", "GB", "TB"][unit]}`;
}

function table(heads, rows) {
  const row = (cellTag, cells) => make("tr", {}, cells.map(cell => make(cellTag, {}, cell)));
  return make("div", {class: "rows"},
    make("table", {}, heads && row("th", heads), rows.map(cells => row("td", cells))));
}

function bar(kind, fraction, label) {
  const width = `width: ${(100 * Math.min(1, fraction)).toFixed(1)}%`;
  return [make("span", {class: `bar ${kind}`}, make("span", {style: width})), label];
}

function fill(id, ...children) {
  byId(id).append(...children.filter(child => child));
  byId(id).hidden = false;
}

// The run and the problems.

function bandwidthCell(expense, peak) {
  if (!expense.seconds || !expense.bytes)
    return "";
  const rate = expense.bytes / expense.seconds;
  if (expense.kind !== "device" || !peak)
    return `${inBytes(rate)}/s`;
  return bar("device", rate / peak, `${inBytes(rate)}/s, ${Math.round(100 * rate / peak)}%`);
}

function showRun(run) {
  const total = run.ranking.reduce((sum, expense) => sum + expense.seconds, 0);
  const peak = run.device_bandwidth;
  const rows = run.ranking.map(expense => [
    tag(expense.kind),
    [link(expense), " ", expense.detail],
    number(expense.runs),
    expense.bytes ? inBytes(expense.bytes) : "",
    total ? bar(expense.kind, expense.seconds / total, `${expense.seconds.toPrecision(3)} s`) : "",
    bandwidthCell(expense, peak),
  ]);
  fill("run",
    faint(`${run.device}: ${number(run.launches)} launches, ${inBytes(run.bytes_to_device)} to the ` +
          `device, ${inBytes(run.bytes_to_host)} to the host`),
    table(["", "where", "runs", "bytes", "time",
           peak ? `bandwidth, of the peak ${inBytes(peak)}/s` : "bandwidth"], rows),
    !total && faint("For times, run with LOOPLIFT_PROFILE=1 as well."));
}

function showProblems(problems) {
  fill("problems", table(null, problems.map(problem => [
    tag(problem.kind), link(problem), [problem.message, " ", make("span", {class: "faint"}, `[${problem.reason}]`)],
  ])));
}

// The detail of what is chosen.

function explanation(reason) {
  return Object.hasOwn(report.explanations, reason) &&
    make("details", {open: ""}, make("summary", {}, `looplift explain ${reason}`),
      make("pre", {}, report.explanations[reason]));
}

function describeProblem(problem) {
  return [
    make("p", {}, problem.message),
    problem.cause && make("p", {}, "The cause is at ", link(problem.cause), "."),
    faint(problem.measured),
    problem.remedy && make("p", {}, make("b", {}, "Remedy: "), problem.remedy),
    explanation(problem.reason),
  ];
}

function describeFusion(nests) {
  const links = nests.slice(0, mostLinks).flatMap(nest => [" ", link(nest, String(nest.line))]);
  return nests.length > 0 && make("p", {}, `${nests.length} nests are fused, at lines`, links,
    nests.length > mostLinks && [" … ", link(nests.at(-1), String(nests.at(-1).line))]);
}

/** A fused kernel names each of its nests in a comment, "// heat.c:12". */
function showKernel(text, nest) {
  const place = `${nest.file.split("/").at(-1)}:${nest.line}`;
  const names = line => line.trim().startsWith("// ") && line.trimEnd().endsWith(place);
  return make("pre", {class: "kernel"},
    text.split(/(?<=\n)/).map(line => names(line) ? make("mark", {}, line) : line));
}

function describeKernels({run, ...nest}) {
  return [
    make("p", {}, nest.mapping),
    describeFusion(fusedWith(nest)),
    run && faint(`In the run: ${number(run.device_runs)} times on the device, with up to ` +
                 `${number(run.threads)} threads, and ${number(run.host_runs)} times on the host` +
                 (run.host_reason && ` [${run.host_reason}]`)),
    run && run.host_runs >= run.device_runs && explanation(run.host_reason),
    ...nest.kernels.map(name => showKernel(report.kernels[name], nest)),
  ];
}

function describe(mark) {
  const heading = (kind, text) => make("h2", {}, tag(kind), " ", text);
  if (mark.kind === "copy")
    return [heading("copy", `Line ${mark.line}`), ...describeProblem(mark)];
  const refusal = report.problems.find(problem => problem.kind === "host" &&
    problem.file === mark.file && problem.line === mark.line && problem.column === mark.column);
  return [heading(mark.verdict, `Lines ${mark.line}–${mark.end_line}, in ${mark.function}`),
          ...(refusal ? describeProblem(refusal) : describeKernels(mark))];
}

// The source.

/** Inner marks come after outer ones. */
function marksIn(file) {
  return [...report.nests, ...copies].filter(mark => mark.file === file.name);
}

function labelOf(mark) {
  if (mark.kind === "copy")
    return tag("copy");
  return tag(mark.verdict, mark.reason ?? (fusedWith(mark).length ? "device, fused" : "device"));
}

function showFile(file) {
  const lines = file.lines.map((text, index) => make("div", {class: "line", "data-line": index + 1}, text));
  for (const nests of sites.values())
    if (nests.length > 1 && nests.every(nest => nest.file === file.name && nest.function === nests[0].function))
      lines.slice(nests[0].line - 1, nests.at(-1).end_line).forEach(line => line.classList.add("fused"));
  for (const mark of marksIn(file)) {
    for (const line of lines.slice(mark.line - 1, mark.end_line ?? mark.line))
      line.className = `line marked ${mark.verdict ?? mark.kind}`;
    lines[mark.line - 1]?.append(labelOf(mark));
  }
  byId("source").replaceChildren();
  lines.forEach(line => byId("source").append(line));
  byId("files").replaceChildren(...report.files.map(other => {
    const tab = link({file: other.name, line: marksIn(other)[0]?.line ?? 1}, other.name);
    if (other === file)
      tab.setAttribute("aria-current", "page");
    return tab;
  }));
}

function reveal(element, pane) {
  const offset = element?.offsetTop;
  if (offset < pane.scrollTop || offset > pane.scrollTop + pane.clientHeight - 20)
    pane.scrollTop = offset - 60;
}

let shownFile;

function choose(fragment) {
  const [fileNumber, line] = fragment.slice(1).split("-").map(Number);
  const file = report.files[fileNumber];
  if (!file)
    return;
  if (file !== shownFile)
    showFile(shownFile = file);
  const marks = marksIn(file).filter(mark => covers(mark, line)).reverse();
  const source = byId("source");
  for (const [index, element] of [...source.children].entries())
    element.classList.toggle("chosen", covers(marks[0] ?? {line}, index + 1));
  reveal(source.children[line - 1], source);
  const parts = marks.flatMap(describe).filter(part => part);
  byId("detail").replaceChildren(...(parts.length ? parts : [faint("Choose a marked line.")]));
  byId("detail").querySelectorAll(".kernel mark").forEach(mark => reveal(mark, mark.parentElement));
}

function showBrowser() {
  fill("browser");
  byId("source").onclick = event => {
    const line = event.target.closest(".marked");
    if (line && getSelection().isCollapsed)
      location.hash = fragmentOf({file: shownFile.name, line: line.dataset.line});
  };
  onhashchange = () => {
    choose(location.hash);
    byId("browser").scrollIntoView({block: "nearest"});
  };
  const heaviest = report.nests.filter(nest => nest.site)
    .sort((a, b) => b.depth - a.depth || b.operations - a.operations);
  const places = [...report.run?.ranking ?? [], ...heaviest, ...report.problems];
  choose(fragmentOf(places.find(place => fileNumbers.has(place.file) && place.line)));
  if (location.hash)
    choose(location.hash);
}

byId("summary").append(report.summary);
if (report.run)
  showRun(report.run);
if (worthALook.length)
  showProblems(worthALook);
if (report.files.length)
  showBrowser();
