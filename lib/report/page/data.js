/* exported readData */

const placeOf = ({file, line}) => line === 0 ? '' : `${file}:${line}`;

/** A step of Promela is shown by its first statement, and by the messages that it takes. */
function readStatements(statements) {
  const changes = statements.flatMap((next) => Object.entries(next.changes).map((change) => change.join(' = ')));
  const [{line, statement}] = statements;
  return {
    action: `${line}: ${statement}${statements.length > 1 ? ' …' : ''}` +
      (changes.length > 0 ? `  [${changes.slice(0, 4).join(', ')}${changes.length > 4 ? ', …' : ''}]` : ''),
    messages: statements.filter(({sent}) => sent).map(({sent, process, channel, message}) =>
      ({step: sent.step, from: sent.process, to: process, text: `${channel}!${message}`})),
  };
}

function readRun(run, valuesOf, archface) {
  const actions = [...run.trace, ...run.loop || []];
  return {
    design: valuesOf(run.design),
    steps: run.participants.map((processes, at) => ({
      action: run.hidden.includes(at) ? `${actions[at]} (hidden)` : actions[at], processes, messages: [],
      ...run.steps && readStatements(run.steps[at]),
    })),
    length: run.trace_length + run.loop_length,
    loopStart: run.loop && run.trace_length,
    problem: run.problem,
    place: placeOf(run),
    stuck: run.stuck.filter((stuck) => !stuck.protocol).map((stuck) => ({
      name: stuck.process, state: archface ? '' : stuck.state, holds: stuck.holds, waitsFor: stuck.waits_for,
      refusedBy: stuck.refused_by, finished: stuck.finished, place: placeOf(stuck),
    })),
  };
}

function readExplanation(result, numbers) {
  const testsOf = (pattern) =>
    Object.entries(pattern).map(([name, values]) => [numbers.get(name), values]).sort((a, b) => a[0] - b[0]);
  return {
    dependsOn: result.depends_on.map((name) => numbers.get(name)),
    failsWhen: result.fails_when.map(testsOf),
    failsWhenComplete: result.fails_when_complete,
    combinations: result.combinations.map(({values, holds}) =>
      ({values: result.depends_on.map((name) => values[name]), holds})),
    fix: result.fix || '',
  };
}

/** Joins the page's own data to the JSON of `explain`. From here on, a decision goes by its number. */
function readData({page, check}) {
  const numbers = new Map(page.decisions.map(({name}, number) => [name, number]));
  const valuesOf = (design) => page.decisions.map(({name}) => design[name]);
  const readResult = (result, index) => {
    const run = result.possibility ? result.witness : result.counterexample;
    return {
      property: result.property,
      verdict: result.verdict,
      proved: result.proved,
      possibility: Boolean(result.possibility),
      assumesFairness: result.assumes_fairness,
      reason: result.reason || '',
      conflict: result.conflict,
      canWait: result.can_wait && new Set(result.can_wait),
      failing: page.failing[index],
      witness: result.witness && valuesOf(result.witness.design),
      refuted: result.counterexample && valuesOf(result.counterexample.design),
      explanation: result.depends_on && readExplanation(result, numbers),
      run: run && readRun(run, valuesOf, page.archface),
      runsIn: page.runs[index],
    };
  };
  const readRegression = (regression) => ({...regression, design: regression.design && valuesOf(regression.design)});
  return {
    ...page,
    system: check.system,
    designs: check.designs || '',
    results: check.results.map(readResult),
    overall: check.overall && readResult(check.overall, check.results.length),
    cheapest: page.cheapest && {values: valuesOf(page.cheapest.design), cost: page.cheapest.cost},
    baseline: page.baseline && {...page.baseline, regressions: page.baseline.regressions.map(readRegression)},
  };
}
