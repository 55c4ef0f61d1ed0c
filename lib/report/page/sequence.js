/* global html, svg, newCanvas */
/* exported sequenceDiagram */

const LETTER = 7.3;
const ROW = 30;
const HEAD = 27;
const INSET = 6;
/** A wider diagram scrolls, so its actions also stand beside their numbers, which stay in view. */
const WIDEST_SEQUENCE = 900;

/** Gives each process that takes part a column, in order of appearance. */
function placeLifelines(run) {
  const names = new Set([...run.steps.flatMap((step) => step.processes), ...run.stuck.map((stuck) => stuck.name)]);
  const columns = new Map();
  let left = INSET;
  for (const name of names) {
    const width = Math.max(84, name.length * LETTER + 16);
    columns.set(name, {left, width, x: left + width / 2});
    left += width + 2 * INSET;
  }
  return {columns, width: left};
}

function lifelineHeads(run, {columns, width}) {
  const stuck = new Set(run.stuck.filter((process) => !process.finished).map((process) => process.name));
  return newCanvas({class: 'heads', width, height: HEAD, 'aria-label': 'The processes'},
    [...columns].map(([name, column]) => svg('g', {},
      svg('rect', {class: stuck.has(name) ? 'stuck' : '', x: column.left, y: 1, width: column.width, height: HEAD - 2,
        rx: 5}),
      svg('text', {x: column.x, y: 18}, name))));
}

/** An arrow from a send to its receive. */
function messageArrow(x1, y1, x2, y2, text) {
  const degrees = Math.atan2(y2 - y1, x2 - x1) * 180 / Math.PI;
  return svg('g', {class: 'message'}, svg('title', {}, text), svg('line', {x1, y1, x2, y2}),
    svg('path', {d: 'M-3 0l-9 -4v8z', transform: `translate(${x2} ${y2}) rotate(${degrees})`}));
}

/** A run, with a lifeline for each process. An action is a bar that joins the processes which take it together. */
function sequenceDiagram(run) {
  const placed = placeLifelines(run);
  const loops = run.loopStart !== null && run.loopStart < run.steps.length;
  const yOf = (index) => ROW * (index + (loops && index >= run.loopStart ? 2 : 1));
  const height = yOf(run.steps.length) - ROW / 2;
  let width = Math.max(placed.width, 140);

  const lifelines = [...placed.columns.values()].map(({x}) =>
    svg('line', {class: 'lifeline', x1: x, x2: x, y2: height}));
  const steps = run.steps.map((step, index) => {
    const y = yOf(index);
    const xs = step.processes.map((name) => placed.columns.get(name).x).sort((a, b) => a - b);
    width = Math.max(width, xs[0] + 16 + step.action.length * LETTER);
    return svg('g', {},
      svg('line', {class: 'step', x1: xs[0], x2: xs[xs.length - 1], y1: y, y2: y}),
      xs.map((x) => svg('circle', {class: 'step', cx: x, cy: y, r: 3})),
      svg('text', {class: 'action', x: xs[0] + 8, y: y - 9}, step.action));
  });
  const xOf = (name) => placed.columns.get(name).x;
  const arrows = run.steps.flatMap(({messages}, index) => messages.map(({step, from, to, text}) =>
    messageArrow(xOf(from), yOf(step), xOf(to), yOf(index), text)));
  const top = yOf(run.loopStart) - 1.6 * ROW;
  const frame = loops && svg('g', {},
    svg('rect', {class: 'loop', x: 1, y: top, width: width - 2, height: height - top - 1, rx: 5}),
    svg('text', {class: 'action', x: 8, y: top + 15}, 'again for ever'));

  const captions = run.steps.map(({action}, index) => `${index + 1}. ${width > WIDEST_SEQUENCE ? action : ''}`);
  const margin = LETTER * Math.max(...captions.map((caption) => caption.length)) + INSET;
  return html('div', {class: 'scroll sequence'}, html('div', {},
    newCanvas({class: 'corner', width: margin, height: HEAD, 'aria-hidden': true}),
    lifelineHeads(run, placed),
    newCanvas({class: 'captions', width: margin, height, 'aria-hidden': true},
      captions.map((caption, index) => svg('text', {y: yOf(index) + 4}, caption))),
    newCanvas({width, height, 'aria-label': 'The run as a sequence diagram'}, lifelines, frame, arrows, steps)));
}
