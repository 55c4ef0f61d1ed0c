/* exported element, textOf, brokenWords, overflowing, overlappingLabels, smallestLabel, visit */

const element = (selector) => document.querySelector(selector);
const textOf = (selector) => [...document.querySelectorAll(selector)].map((part) => part.textContent).join(' ');

/** The words that run over from one line to the next. */
function brokenWords() {
  const broken = [];
  const texts = document.createTreeWalker(element('.columns'), NodeFilter.SHOW_TEXT);
  for (let node = texts.nextNode(); node; node = texts.nextNode()) {
    for (const word of node.parentElement.closest('svg') ? [] : node.data.matchAll(/\w+/g)) {
      const range = new Range();
      range.setStart(node, word.index);
      range.setEnd(node, word.index + word[0].length);
      broken.push(...new Set([...range.getClientRects()].map(({top}) => top)).size > 1 ? [word[0]] : []);
    }
  }
  return broken.join(' ');
}

/** What reaches past the right edge of the window, outside the frames that scroll. */
const overflowing = () => [...document.querySelectorAll('header *, .columns *')].filter((part) =>
  !part.parentElement.closest('.scroll') && part.getBoundingClientRect().right > innerWidth)
  .map((part) => part.tagName).join(' ');

/** The labels in the pictures that an arrow runs through. */
function overlappingLabels() {
  const points = [...document.querySelectorAll('#processes .edge path')].flatMap((path) =>
    Array.from({length: 100}, (_, at) =>
      path.getPointAtLength(path.getTotalLength() * at / 100).matrixTransform(path.getScreenCTM())));
  return [...document.querySelectorAll('#processes text')].filter((label) => {
    const {left, right, top, bottom} = label.getBoundingClientRect();
    return points.some(({x, y}) => left + 3 < x && x < right - 3 && top + 3 < y && y < bottom - 3);
  }).map((label) => label.textContent).join(' ');
}

/** In pixels on the screen. */
const smallestLabel = () => Math.min(...[...document.querySelectorAll('#processes text')].map((label) =>
  label.getAttribute('font-size') * label.getScreenCTM().a));

/** Only the name of the frame outlasts a reload. */
function reloadWith(state) {
  window.name = JSON.stringify(state);
  location.reload();
}

/**
 * Calls the first step, reloads the page, calls the second, and so on. Each step passes what it sees to `see`, and the
 * window around the page gets it all.
 */
async function visit(steps) {
  const {done, seen} = JSON.parse(window.name || '{"done": 0, "seen": []}');
  await steps[done]((...values) => seen.push(...values.map(String)));
  if (done + 1 < steps.length) {
    reloadWith({done: done + 1, seen});
  } else {
    parent.postMessage(JSON.stringify([{seen}]).replace(/[<>&\u00a0]/g, (character) =>
      `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`), '*');
  }
}
