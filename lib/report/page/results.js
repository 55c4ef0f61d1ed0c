/* global byId, html, listed, isRounded, formatCount, countOfDesigns, describeValue, sequenceDiagram */
/* exported resultPanels */

const MOST_CASES = 20;
const WIDEST_TABLE = 6;

const agrees = (remaining, design) =>
  !remaining || [...remaining.choices].every(([number, value]) => design[number] === value);

/** The verdict on the remaining designs, what it means, and if known the percentage that hold. */
function judge(result, remaining, noun) {
  if (remaining && result.failing !== null) {
    const failing = remaining.countIn(result.failing);
    const holding = remaining.count - failing;
    const verdict = holding === remaining.count ? 'True' : holding > 0 ? 'Maybe' : 'False';
    return {verdict, share: Number(holding * BigInt(100) / remaining.count),
      meaning: verdict === 'Maybe' && isRounded(holding) ?
        ['Fails in ', formatCount(failing), ' of ', ...countOfDesigns(remaining.count, noun)] :
        ['Holds in ', formatCount(holding), ' of ', ...countOfDesigns(remaining.count, noun)]};
  }
  // Without the exact set, a Maybe lasts only while both of its examples remain.
  if (result.verdict === 'Maybe' && !(agrees(remaining, result.witness) && agrees(remaining, result.run.design))) {
    return {verdict: 'Unknown', meaning: 'Not known for these choices'};
  }
  const meanings = {
    True: result.proved ? 'Holds in every design' : 'No design fails within the bound',
    Maybe: 'Holds in some designs and fails in others',
    False: 'Fails in every design',
    Unknown: result.run ? 'Fails in some design of the model' : 'Not settled',
    Inconsistent: 'No design satisfies the constraints',
  };
  return {verdict: result.verdict, meaning: meanings[result.verdict]};
}

function badge(result, verdict) {
  const unproved = !result.proved && verdict !== 'Unknown';
  return html('span', {class: unproved ? 'badge unproved' : `badge ${verdict}`}, verdict, unproved && ', not proved');
}

function outcomeTable({dependsOn, combinations}, decisions, remaining) {
  const rows = combinations.map(({values, holds}) => {
    const outcome = holds ? 'holds' : 'fails';
    const removed = remaining && !remaining.admits(dependsOn.map((number, at) => [number, values[at]]));
    return html('tr', {class: removed ? 'removed' : ''},
      values.map((value, at) => html('td', {}, describeValue(decisions[dependsOn[at]], value))),
      html('td', {}, html('span', {class: `badge ${outcome}`}, outcome)));
  });
  const names = dependsOn.map((number) => html('th', {}, decisions[number].name));
  return html('div', {class: 'scroll'}, html('table', {}, html('tr', {}, names, html('th', {}, 'outcome')), rows));
}

function failingCases({dependsOn, failsWhen, failsWhenComplete}, decisions, remaining) {
  const cases = failsWhen.filter((tests) =>
    !remaining || tests.every(([number, values]) => remaining.allows(number, values)));
  const describe = ([number, values]) =>
    `${decisions[number].name} ${values.length === 1 ? `= ${values[0]}` : `in {${listed(values)}}`}`;
  return [
    html('p', {}, html('code', {}, listed(dependsOn.map((number) => decisions[number].name)))),
    html('h3', {}, 'It fails when'),
    html('ul', {}, cases.slice(0, MOST_CASES).map((tests) =>
      html('li', {}, html('code', {}, listed(tests.map(describe)))))),
    html('p', {class: 'quiet'},
      cases.length > MOST_CASES && `And in ${cases.length - MOST_CASES} more cases. `,
      cases.length < failsWhen.length && `Your choices rule out ${failsWhen.length - cases.length} of the cases. `,
      !failsWhenComplete && 'The list is not complete.'),
  ];
}

function explanationOf({explanation}, decisions, remaining) {
  const deciding = new Set(explanation.dependsOn);
  const waiting = decisions.filter((_, number) => !deciding.has(number)).map((decision) => decision.name);
  const tabulate = explanation.combinations.length > 0 && deciding.size <= WIDEST_TABLE;
  return html('div', {},
    html('h3', {}, 'Decisions that matter'),
    (tabulate ? outcomeTable : failingCases)(explanation, decisions, remaining),
    waiting.length > 0 && [html('h3', {}, 'Decisions that can wait'), html('code', {}, listed(waiting))],
    explanation.fix && [html('h3', {}, 'To make it True, add'), html('code', {class: 'fix'}, explanation.fix)]);
}

function describeStuck({name, state, holds, waitsFor, finished, place}) {
  const rest = waitsFor.length > 0 ? `waits for ${waitsFor.join(' or ')}` : finished ? 'has finished' : 'has stopped';
  return html('li', {}, html('b', {}, name), state && `, at ${state},`,
    holds.length > 0 && ` holds ${listed(holds)} and`, ` ${rest} `, html('span', {class: 'quiet'}, place));
}

function runPane({run, explanation, verdict}, {decisions, diagram}, choose) {
  const named = explanation && verdict === 'Maybe' ? explanation.dependsOn : [...decisions.keys()];
  const settings = listed(named.map((number) => `${decisions[number].name} = ${run.design[number]}`));
  const button = html('button', {type: 'button'}, 'Choose this design');
  button.onclick = () => choose([...run.design.entries()]);
  const excluded = html('p', {}, 'Your choices rule out the design of this example.');
  const story = html('div', {},
    run.steps.length > 0 && sequenceDiagram(run),
    run.length > run.steps.length &&
      html('p', {class: 'quiet'}, `${run.length - run.steps.length} more steps follow, which --json lists.`),
    html('p', {}, run.length > 0 ? 'Then ' : 'Here ', run.problem, '. ', html('span', {class: 'quiet'}, run.place)),
    html('ul', {class: 'scroll'}, run.stuck.map(describeStuck)));
  const element = html('div', {class: 'run'}, html('h3', {}, run.length > 0 ? 'A run that fails' : 'What is wrong'),
    settings && html('p', {}, html('code', {}, settings), ' ', diagram && button), excluded, story);
  const update = (remaining) => {
    excluded.hidden = agrees(remaining, run.design);
    story.classList.toggle('removed', !excluded.hidden);
  };
  return {element, update};
}

function resultPanel(result, index, data, choose) {
  const tile = html('a', {class: 'card'});
  const title = html('div', {class: 'title'});
  const why = result.explanation && result.verdict === 'Maybe' && html('div', {});
  const run = result.run && runPane(result, data, choose);
  byId('verdicts').append(tile);
  if (why || run || result.reason) {
    tile.href = `#result-${index}`;
    byId('results').append(html('section', {class: 'card', id: `result-${index}`}, title,
      result.reason && html('p', {}, `${result.proved ? 'Not explained' : 'Not proved'}: ${result.reason}.`),
      html('div', {class: 'panes'}, why, run && run.element)));
  }
  return (remaining) => {
    const {verdict, meaning, share} = judge(result, remaining, data.selection ? 'combination' : 'design');
    tile.replaceChildren(html('div', {},
      html('div', {class: 'title'}, html('b', {}, result.property), badge(result, verdict)),
      share !== undefined && html('div', {class: 'share'}, html('div', {style: `width: ${share}%`})),
      html('p', {class: 'quiet'}, meaning, result.assumesFairness && verdict !== 'False' && ', given fair choice')));
    title.replaceChildren(html('h2', {}, result.property), badge(result, verdict));
    if (why) {
      why.replaceChildren(explanationOf(result, data.decisions, remaining));
    }
    if (run) {
      run.update(remaining);
    }
  };
}

/** Adds each property to the page, and returns the functions that show the remaining designs there. */
const resultPanels = (data, choose) => data.results.map((result, index) => resultPanel(result, index, data, choose));
