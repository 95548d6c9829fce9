"use strict";

const MARGIN = 32;
const SMALLEST_READABLE = 0.7;
const jobs = [...document.querySelectorAll(".job")];
const chooser = document.querySelector("select");
const search = document.querySelector("input");
let job, stage, drawing;
let view = { x: 0, y: 0, scale: 1 };

function look(x, y, scale) {
  view = { x, y, scale };
  drawing.style.transform = `translate(${x}px, ${y}px) scale(${scale})`;
}

function zoom(factor, x = stage.clientWidth / 2, y = stage.clientHeight / 2) {
  const scale = Math.min(Math.max(view.scale * factor, 0.005), 3);
  const ratio = scale / view.scale;
  look(x - (x - view.x) * ratio, y - (y - view.y) * ratio, scale);
}

function fit() {
  const { offsetWidth: width, offsetHeight: height } = drawing;
  const { clientWidth: room, clientHeight: headroom } = stage;
  const scale = Math.min((room - 2 * MARGIN) / width, (headroom - 2 * MARGIN) / height, 1.25);
  look((room - width * scale) / 2, (headroom - height * scale) / 2, scale);
}

// Bring an element to the middle of the stage, or to `top` pixels below its upper edge.
function centre(target, top = stage.clientHeight / 2) {
  look(0, 0, Math.max(view.scale, 1));
  target.scrollIntoView({ block: "nearest" });
  const [shape, frame] = [target.getBoundingClientRect(), stage.getBoundingClientRect()];
  const middle = shape.left + shape.width / 2 - frame.left;
  look(frame.width / 2 - middle, top - (shape.top - frame.top), view.scale);
}

function select(button) {
  job.querySelector(".selected")?.classList.remove("selected");
  button?.classList.add("selected");
  const details = button ? button.querySelector("template") : job.querySelector(".overview");
  job.querySelector("aside").replaceChildren(details.content.cloneNode(true));
}

function reveal(button) {
  select(button);
  centre(button);
}

function openJob(index) {
  jobs.forEach((section, position) => (section.hidden = position !== index));
  job = jobs[index];
  stage = job.querySelector("main");
  drawing = job.querySelector(".drawing");
  select(null);
  fit();
  // A large job opens at its start, where it can be read, rather than as a blur.
  if (view.scale < SMALLEST_READABLE) centre(drawing.querySelector(".box"), MARGIN);
}

function findNext() {
  const text = search.value.trim().toLowerCase();
  const rows = [...job.querySelectorAll(".row")].filter((row) => row.dataset.find.includes(text));
  const next = rows.findIndex((row) => row.classList.contains("selected")) + 1;
  if (text && rows.length) reveal(rows[next % rows.length]);
}

function switchTheme() {
  const { style } = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  style.colorScheme = (style.colorScheme || system) === "dark" ? "light" : "dark";
}

const actions = {
  overview: () => select(null),
  in: () => zoom(1.3),
  out: () => zoom(1 / 1.3),
  fit,
  theme: switchTheme,
};

let dragged = 0;
document.addEventListener("click", ({ target, detail }) => {
  const button = target.closest("button");
  if (button?.dataset.action) actions[button.dataset.action]();
  else if (button?.dataset.show) reveal(document.getElementById(button.dataset.show));
  else if (stage.contains(target) && (dragged < 5 || !detail)) select(button);
});

for (const main of document.querySelectorAll("main")) {
  let last = null;
  main.addEventListener("pointerdown", (event) => {
    last = event;
    dragged = 0;
  });
  main.addEventListener("pointermove", (event) => {
    if (!event.buttons || !last) return;
    const [right, down] = [event.clientX - last.clientX, event.clientY - last.clientY];
    dragged += Math.abs(right) + Math.abs(down);
    last = event;
    look(view.x + right, view.y + down, view.scale);
  });
  document.addEventListener("pointerup", () => (last = null));
  main.addEventListener("wheel", (event) => {
    const rows = event.target.closest(".rows");
    if (rows && rows.scrollHeight > rows.clientHeight + 2) return;
    event.preventDefault();
    const frame = main.getBoundingClientRect();
    zoom(Math.exp(-event.deltaY / 400), event.clientX - frame.left, event.clientY - frame.top);
  });
}

search.addEventListener("keydown", ({ key }) => key === "Enter" && findNext());
chooser.addEventListener("change", () => openJob(chooser.selectedIndex));
chooser.disabled = jobs.length === 1;
openJob(0);
