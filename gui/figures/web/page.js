// Shows steps that Python has drawn. See chapters.py for what a scene and a step hold.

const SECONDS_A_STEP = 0.8;
const REACH = 30; // pixels from a tap to the place that it means

const $ = (id) => document.getElementById(id);
const { parts, scenes } = await unpack($("recording").textContent);
const answers = new Map(); // from a step to the choice that was made, or to null if it was skipped
const onShow = {};
let scene = scenes[0];
let at = 0;
let timer = null;
let hasChosenPractice = false; // until then, each scene opens as its author left it

function unpack(text) {
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

// A part is a piece of markup, or a list of other parts.
const markup = (part) => (typeof parts[part] === "string" ? parts[part] : parts[part].map(markup).join(""));
const isPractising = () => $("practice").checked;
const isOpen = (step) => isPractising() && step.question && !answers.has(step);
const openQuestion = () => (isOpen(scene.steps[at]) ? scene.steps[at].question : null);

function fill(id, part) {
  if (onShow[id] === part) return;
  onShow[id] = part;
  $(id).innerHTML = markup(part);
  $(id).querySelectorAll("marker, pattern").forEach((paint, number) => {
    paint.id = `${id}-${number}`;
    paint.nextElementSibling.style[paint.matches("marker") ? "marker" : "fill"] = `url(#${paint.id})`;
  });
  for (const scroller of $(id).querySelectorAll(".scroller")) {
    const lit = scroller.querySelector("[aria-current]");
    if (lit) scroller.scrollTop = lit.offsetTop - scroller.clientHeight / 2;
  }
}

function button(text, action) {
  return Object.assign(document.createElement("button"), { textContent: text, onclick: action });
}

function show() {
  const step = scene.steps[at];
  const slots = openQuestion()?.slots ?? ((isPractising() && step.practice) || step.slots);
  for (const [id, part] of Object.entries(slots)) fill(id, part);
  // How many steps are left, and the notes on the result, would give the ending away.
  const isEndingHidden = isPractising() && scene.steps.some(isOpen);
  const position = `Step ${step.number.toLocaleString("en")}` + (isEndingHidden ? "" : ` of ${scene.last.toLocaleString("en")}`);
  $("position").textContent = position;
  $("slider").value = at;
  document.body.classList.toggle("ending-hidden", isEndingHidden);
  $("slider").setAttribute("aria-valuetext", position);
  const [isFirst, isLast] = [at === 0, at === scene.steps.length - 1 && !openQuestion()];
  const idle = {
    first: isFirst, "key-back": isFirst, back: isFirst && scene === scenes[0], play: isFirst && isLast,
    last: isLast, "key-forward": isLast, forward: isLast && scene === scenes.at(-1),
  };
  for (const [id, isIdle] of Object.entries(idle)) $(id).setAttribute("aria-disabled", isIdle);
  showPractice(step);
}

function showPractice(step) {
  const question = openQuestion();
  const hadFocus = $("choices").contains(document.activeElement);
  const buttons = question?.choices.map((text, choice) => button(text, () => answer(choice))) ?? [];
  for (const [key, choice] of Object.entries(question?.keys ?? {})) buttons[choice].dataset.key = key;
  $("choices").replaceChildren(...buttons, ...(question ? [button("Skip", () => answer(null))] : []));
  if (hadFocus) $("forward").focus({ preventScroll: true });
  $("telling").classList.toggle("asking", Boolean(question));
  if (question) $("telling").scrollIntoView({ block: "nearest" });

  $("verdict").className = answers.has(step) ? result(step) : "";
  $("verdict").textContent = answers.has(step) ? (step.question.verdicts[answers.get(step)] ?? step.question.skipped) : "";
  const count = (kind) => `${[...answers.keys()].filter((each) => result(each) === kind).length} ${kind}`;
  const tally = ["right", "wrong", "skipped"].map(count).filter((text) => text !== "0 skipped");
  $("tally").textContent = answers.size ? tally.join(", ") : "";
}

function result(step) {
  if (answers.get(step) === null) return "skipped";
  return answers.get(step) === step.question.answer ? "right" : "wrong";
}

function answer(choice) {
  answers.set(scene.steps[at], choice);
  show();
}

// In Practice, no jump passes a question that is still open.
function go(wanted) {
  const target = Math.max(0, Math.min(wanted, scene.steps.length - 1));
  const open = scene.steps.findIndex((step, place) => place >= at && place < target && isOpen(step));
  at = open < 0 ? target : open;
  if (openQuestion() || at === scene.steps.length - 1) pause();
  show();
}

function openScene(next, place = next.start) {
  pause();
  scene = next;
  if (!hasChosenPractice) $("practice").checked = scene.practice;
  at = scene.steps.some(isOpen) ? 0 : place;
  fill("text", scene.text);
  document.body.classList.toggle("with-panels", scene.has_panels);
  document.body.classList.toggle("without-words", !scene.has_words);
  document.body.classList.toggle("one-step", scene.steps.length === 1);
  $("slider").max = scene.steps.length - 1;
  [...$("scenes").children].forEach((tab, number) => tab.setAttribute("aria-current", scenes[number] === scene));
  $("scenes").scrollLeft = $("scenes").children[scenes.indexOf(scene)].offsetLeft - $("scenes").clientWidth / 2;
  scrollTo(0, 0);
  show();
}

// Past either end of a scene is the next one.
function stepBy(direction) {
  const beside = scenes[scenes.indexOf(scene) + direction];
  if (direction > 0 && openQuestion()) $("choices").firstChild.focus();
  else if (scene.steps[at + direction]) go(at + direction);
  else if (beside) openScene(beside, direction > 0 ? beside.start : beside.steps.length - 1);
}

function toKeyStep(direction) {
  let place = at + direction;
  while (scene.steps[place] && !scene.steps[place].is_key) place += direction;
  go(place);
}

function pause() {
  clearInterval(timer);
  timer = null;
  $("play").setAttribute("aria-pressed", false);
  $("said").setAttribute("aria-live", "polite");
}

function play() {
  pause();
  if (at === scene.steps.length - 1 && !openQuestion()) go(0);
  if (openQuestion() || scene.steps.length === 1) return;
  timer = setInterval(() => go(at + 1), (1000 * SECONDS_A_STEP) / $("speed").value);
  $("play").setAttribute("aria-pressed", true);
  $("said").setAttribute("aria-live", "off"); // captions would come faster than they can be read aloud
}

function tap({ clientX, clientY }) {
  const away = (place) => {
    const { x, y, width, height } = place.getBoundingClientRect();
    return width ? Math.hypot(x + width / 2 - clientX, y + height / 2 - clientY) : Infinity;
  };
  const [nearest] = [...document.querySelectorAll(".place")].sort((one, other) => away(one) - away(other));
  if (nearest && away(nearest) < REACH) answer(Number(nearest.dataset.choice));
}

const KEYS = {
  Home: "first", "Shift+ArrowLeft": "key-back", ArrowLeft: "back", PageUp: "back", " ": "play", End: "last",
  "Shift+ArrowRight": "key-forward", ArrowRight: "forward", PageDown: "forward", p: "practice",
};

function press(event) {
  const isForControl = event.target.matches(event.key === " " ? "button, select, #practice" : "select, .scroller");
  if (isForControl || event.ctrlKey || event.altKey || event.metaKey) return;
  const beside = scenes[scenes.indexOf(scene) + { "[": -1, "]": 1 }[event.key]];
  const control = $(KEYS[event.shiftKey ? `Shift+${event.key}` : event.key]);
  if (Object.hasOwn(openQuestion()?.keys ?? {}, event.key)) answer(openQuestion().keys[event.key]);
  else if (beside) openScene(beside);
  else if (control && !control.closest("[hidden]")) control.click();
  else return;
  event.preventDefault();
}

const MOVES = {
  first: () => go(0),
  "key-back": () => toKeyStep(-1),
  back: () => stepBy(-1),
  forward: () => stepBy(1),
  "key-forward": () => toKeyStep(1),
  last: () => go(Infinity),
};
for (const [id, move] of Object.entries(MOVES)) {
  $(id).addEventListener("click", pause);
  $(id).addEventListener("click", move);
}
$("play").onclick = () => (timer ? pause() : play());
$("speed").onchange = () => timer && play();
$("slider").addEventListener("input", pause);
$("slider").addEventListener("input", () => go($("slider").valueAsNumber));
$("practice").onchange = () => {
  hasChosenPractice = true;
  answers.clear();
  openScene(scene, at);
};
$("wide").onclick = $("narrow").onclick = tap;
addEventListener("keydown", press);
// After a click, Space should still play. Only the keyboard leaves the focus on a control.
addEventListener("click", ({ detail }) => detail && setTimeout(() => document.querySelector(":is(button, input):focus")?.blur()));

scenes.forEach((each, number) => {
  const tab = $("scenes").appendChild(button(number + 1, () => openScene(each)));
  tab.title = `Scene ${number + 1}` + (each.title && `: ${each.title}`);
  tab.setAttribute("aria-label", tab.title);
});
$("scenes").hidden = scenes.length === 1;
$("practising").hidden = !scenes.some((each) => each.steps.some((step) => step.question));
$("waiting").remove();
document.querySelector("main").hidden = false;
document.querySelector("footer").hidden = scenes.length === 1 && scene.steps.length === 1;
openScene(scene);
