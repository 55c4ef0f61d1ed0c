/* global html, listed, settingOf, sequenceDiagram */
/* exported runPane, agrees */

const agrees = (remaining, design) =>
  !remaining || [...remaining.choices].every(([number, value]) => design[number] === value);

function describeStuck({name, state, holds, waitsFor, refusedBy, finished, place}) {
  const waits = [...new Set(refusedBy)].map((refuser) =>
    `${waitsFor.filter((_, at) => refusedBy[at] === refuser).join(' or ')}${refuser && `, which ${refuser} refuses`}`);
  const rest = waits.length > 0 ? `waits for ${waits.join('; or for ')}` : finished ? 'has finished' : 'has stopped';
  return html('li', {}, html('b', {}, name), state && `, at ${state},`,
    holds.length > 0 && ` holds ${listed(holds)} and`, ` ${rest} `, html('span', {class: 'quiet'}, place));
}

/** A counterexample, or the run that shows a possibility. It turns grey once no remaining design has it. */
function runPane({run, runsIn, possibility, explanation, verdict}, {decisions, diagram}, choose) {
  const named = explanation && verdict === 'Maybe' ? explanation.dependsOn : [...decisions.keys()];
  const settings = html('code', {});
  const button = html('button', {type: 'button'}, 'Choose this design');
  const excluded = html('p', {}, 'No design that your choices leave has this run.');
  const story = html('div', {},
    run.steps.length > 0 && sequenceDiagram(run),
    run.length > run.steps.length &&
      html('p', {class: 'quiet'}, `${run.length - run.steps.length} more steps follow, which --json lists.`),
    html('p', {}, run.length > 0 ? 'Then ' : 'Here ', run.problem, '. ', html('span', {class: 'quiet'}, run.place)),
    html('ul', {class: 'scroll'}, run.stuck.map(describeStuck)));
  const heading = possibility ? 'A run in which it happens' : run.length > 0 ? 'A run that fails' : 'What is wrong';
  const element = html('div', {class: 'run'}, html('h3', {}, heading),
    named.length > 0 && html('p', {}, settings, ' ', diagram && button), excluded, story);

  const update = (remaining) => {
    // What has to be added to the choices so that every remaining design has the run.
    const needed = remaining && runsIn !== null ? remaining.narrowTo(runsIn, run.design) :
      agrees(remaining, run.design) && named.map((number) => [number, run.design[number]]);
    const shown = needed && remaining && runsIn !== null ? needed : named.map((number) => [number, run.design[number]]);
    settings.textContent = shown.length === 0 ? 'In every design' :
      listed(shown.sort((a, b) => a[0] - b[0]).map(([number, value]) => settingOf(decisions[number], value)));
    button.disabled = !needed;
    button.onclick = () => choose(needed);
    excluded.hidden = Boolean(needed);
    story.classList.toggle('removed', !needed);
  };
  return {element, update};
}
