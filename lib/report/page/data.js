/* exported readData */

const placeOf = ({file, line}) => line === 0 ? '' : `${file}:${line}`;

function readRun(run, valuesOf, archface) {
  const actions = [...run.trace, ...run.loop || []];
  return {
    design: valuesOf(run.design),
    steps: run.participants.map((processes, at) => ({action: actions[at], processes})),
    length: run.trace_length + run.loop_length,
    loopStart: run.loop && run.trace_length,
    problem: run.problem,
    place: placeOf(run),
    stuck: run.stuck.filter((stuck) => !stuck.protocol).map((stuck) => ({
      name: stuck.process, state: archface ? '' : stuck.state, holds: stuck.holds, waitsFor: stuck.waits_for,
      finished: stuck.finished, place: placeOf(stuck),
    })),
  };
}

function readExplanation(result, numbers, archface) {
  const testsOf = (pattern) =>
    Object.entries(pattern).map(([name, values]) => [numbers.get(name), values]).sort((a, b) => a[0] - b[0]);
  return {
    dependsOn: result.depends_on.map((name) => numbers.get(name)),
    failsWhen: result.fails_when.map(testsOf),
    failsWhenComplete: result.fails_when_complete,
    combinations: result.combinations.map(({values, holds}) =>
      ({values: result.depends_on.map((name) => values[name]), holds})),
    fix: result.fix ? `require (${result.fix})${archface ? ';' : ''}` : '',
  };
}

/** Joins the page's own data to the JSON of `explain`. From here on, a decision goes by its number. */
function readData({page, check}) {
  const numbers = new Map(page.decisions.map(({name}, number) => [name, number]));
  const valuesOf = (design) => page.decisions.map(({name}) => design[name]);
  const results = check.results.map((result, index) => ({
    property: result.property,
    verdict: result.verdict,
    proved: result.proved,
    assumesFairness: result.assumes_fairness,
    reason: result.reason || '',
    failing: page.failing[index],
    witness: result.witness && valuesOf(result.witness.design),
    explanation: result.depends_on && readExplanation(result, numbers, page.archface),
    run: result.counterexample && readRun(result.counterexample, valuesOf, page.archface),
  }));
  return {...page, system: check.system, designs: check.designs || '', results};
}
