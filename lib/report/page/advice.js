/* global html, listed, describeValue, nameOfValue, settingOf, Remaining */
/* exported advicePane */

const MOST_CASES = 20;
const WIDEST_TABLE = 6;
const LONGEST_FIX = 4000;
const MOST_NODES_VISITED = 100000;

const isPartOf = (values, others) => values.every((value) => others.includes(value));

/** The failing cases that some remaining design has, without the tests that all of them pass. */
function remainingCases(failsWhen, remaining) {
  if (!remaining || remaining.choices.size === 0) {
    return failsWhen;
  }
  const possible = remaining.possibleValues();
  const isOpen = ([number, values]) => !remaining.choices.has(number) && !possible[number].every(({low, high}) =>
    values.filter((value) => low <= value && value <= high).length === high - low + 1);
  const cases = failsWhen.filter((tests) => remaining.meets(tests)).map((tests) => tests.filter(isOpen));
  const includes = (wide, narrow) => wide.every(([number, values]) =>
    narrow.some(([other, own]) => other === number && isPartOf(own, values)));
  return cases.filter((tests, at) => !cases.some((other, before) =>
    before !== at && includes(other, tests) && (before < at || !includes(tests, other))));
}

/** That a decision has none of these values. */
function denial(decision, values) {
  const {spelt, low, high} = decision;
  if (low === 0 && high === 1 && !decision.named) {
    return values[0] === 1 ? `!${spelt}` : spelt;
  }
  if (values.length === high - low) {
    const other = [...values, high + 1].findIndex((value, at) => value !== low + at) + low;
    return `${spelt} == ${nameOfValue(decision, other)}`;
  }
  const [first, last] = [values[0], values[values.length - 1]];
  if (values.length > 1 && last - first + 1 === values.length && !decision.named) {
    return [first > low && `${spelt} < ${first}`, last < high && `${spelt} > ${last}`].filter(Boolean).join(' || ');
  }
  const tests = values.map((value) => `${spelt} != ${nameOfValue(decision, value)}`);
  return tests.length === 1 ? tests[0] : `(${tests.join(' && ')})`;
}

function fixFor(cases, decisions) {
  const clauses = cases.map((tests) => tests.map(([number, values]) => denial(decisions[number], values)).join(' || '));
  const text = clauses.map((clause) => clauses.length > 1 && clause.includes('||') ? `(${clause})` : clause)
    .join(' && ');
  return text.length <= LONGEST_FIX ? text : '';
}

/**
 * Those of the decisions that the constraints tie to others so closely that some value leaves no design that holds.
 * Each value costs a pass over the diagram, so in a large one only the first are tried.
 */
function restricted(numbers, remaining, failing) {
  const possible = remaining.possibleValues();
  const constrained = new Set(remaining.nodes.slice(0, remaining.all + 1).map(([number]) => number));
  let passes = MOST_NODES_VISITED / (remaining.diagram.counted + remaining.decisions.length);
  const isFatal = (number, value) => {
    const narrower = new Remaining(remaining, new Map([...remaining.choices, [number, value]]));
    return narrower.countIn(failing) === narrower.count;
  };
  return numbers.filter((number) => constrained.has(number) && possible[number].some(({low, high}) =>
    [low, high].some((value) => --passes > 0 && isFatal(number, value))));
}

/** It is built once, so it stays where the reader has scrolled to. */
function outcomeTable({dependsOn, combinations}, decisions) {
  const rows = combinations.map(({values, holds}) => html('tr', {},
    values.map((value, at) => html('td', {}, describeValue(decisions[dependsOn[at]], value))),
    html('td', {}, html('span', {class: `badge ${holds ? 'holds' : 'fails'}`}, holds ? 'holds' : 'fails'))));
  const names = dependsOn.map((number) => html('th', {}, decisions[number].name));
  const update = (remaining) => rows.forEach((row, index) => row.classList.toggle('removed', Boolean(remaining) &&
    !remaining.meets(dependsOn.map((number, at) => [number, [combinations[index].values[at]]]))));
  const table = html('table', {}, html('tr', {}, names, html('th', {}, 'outcome')), rows);
  return {element: html('div', {class: 'scroll'}, table), update};
}

function caseList(cases, {failsWhen, failsWhenComplete}, decisions) {
  const describe = ([number, values]) => values.length === 1 ? settingOf(decisions[number], values[0]) :
    `${decisions[number].name} in {${listed(values.map((value) => nameOfValue(decisions[number], value)))}}`;
  return [
    html('h3', {}, 'It fails when'),
    html('ul', {class: 'cases'}, cases.slice(0, MOST_CASES).map((tests) =>
      html('li', {}, html('code', {}, listed(tests.map(describe)))))),
    html('p', {class: 'quiet'},
      cases.length > MOST_CASES && `And in ${cases.length - MOST_CASES} more cases. `,
      cases.length < failsWhen.length && `Your choices settle ${failsWhen.length - cases.length} of the cases. `,
      !failsWhenComplete && 'The list is not complete.'),
  ];
}

/** What is left to decide about a Maybe. `update` takes the remaining designs and the verdict on them. */
function advicePane({explanation, failing}, {decisions, archface}) {
  const tabulate = explanation.combinations.length > 0 && explanation.dependsOn.length <= WIDEST_TABLE;
  const table = tabulate && outcomeTable(explanation, decisions);
  const advice = html('div', {class: 'advice'});
  const names = (numbers) => html('code', {}, listed(numbers.map((number) => decisions[number].name)));

  function advise(remaining) {
    const chosen = remaining ? remaining.choices : new Map();
    const cases = remainingCases(explanation.failsWhen, remaining);
    const follows = chosen.size > 0 && explanation.failsWhenComplete;
    const deciding = new Set(follows ? cases.flat().map(([number]) => number) : explanation.dependsOn);
    const open = [...decisions.keys()].filter((number) => !chosen.has(number));
    if (remaining && failing !== null) {
      restricted(open.filter((number) => !deciding.has(number)), remaining, failing)
        .forEach((number) => deciding.add(number));
    }
    const waiting = open.filter((number) => !deciding.has(number));
    const fix = follows ? fixFor(cases, decisions) : explanation.fix;
    return [
      html('h3', {}, 'Still to decide'), names(open.filter((number) => deciding.has(number))),
      !table && caseList(cases, explanation, decisions),
      waiting.length > 0 && [html('h3', {}, 'Decisions that can wait'), names(waiting)],
      fix && [html('h3', {}, follows ? 'To make it True under your choices, add' : 'To make it True, add'),
        html('code', {class: 'fix'}, `require (${fix})${archface ? ';' : ''}`)],
    ].flat();
  }

  const update = (remaining, verdict) => {
    if (table) {
      table.update(remaining);
    }
    const settled = {True: 'It holds in every design that your choices leave. There is nothing to add.',
      False: 'It fails in every design that your choices leave. Take one of them back.'}[verdict];
    advice.replaceChildren(html('div', {}, settled ? html('p', {class: 'settled'}, settled) : advise(remaining)));
  };
  return {element: html('div', {}, table && [html('h3', {}, 'Decisions that matter'), table.element], advice), update};
}
