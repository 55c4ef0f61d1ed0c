/* global byId, html, listed, settingOf, agrees, judge, badge, shareBar, advicePane, findCheapest */
/* exported togetherPanel, showBaseline */

const MOST_SETTINGS = 60;

/** Of the properties, some that leave no remaining design, with none to spare. */
function conflictUnder(remaining, results) {
  const leaveNone = (some) => !remaining.escapes(some.map((result) => result.failing));
  const exact = results.filter((result) => result.failing !== null);
  const alone = exact.find((result) => leaveNone([result]));
  return (alone ? [alone] : exact.reduceRight((kept, result) => {
    const others = kept.filter((other) => other !== result);
    return leaveNone(others) ? others : kept;
  }, exact)).map((result) => result.property);
}

function describeCheapest({decisions, overall, prices, cheapest}, remaining, choose) {
  const searches = prices && remaining && overall.failing !== null;
  const found = searches ? findCheapest(remaining, overall.failing, prices) :
    cheapest && agrees(remaining, cheapest.values) ? cheapest : undefined;
  if (!found) {
    return [html('p', {class: 'quiet'}, found === undefined &&
      'For the cheapest design under these choices, run pm-sat choose with the --assume text above.')];
  }
  const hasCost = !prices || prices.declared;
  const button = html('button', {type: 'button'}, 'Choose this design');
  button.onclick = () => choose([...found.values.entries()]);
  const shown = [...decisions.keys()].filter((number) =>
    decisions.length <= MOST_SETTINGS || found.values[number] !== decisions[number].low);
  return [
    html('h3', {}, hasCost ? 'The cheapest design that meets all' : 'A design that meets all'),
    html('p', {}, hasCost && html('b', {id: 'cost'}, `Cost ${found.cost}`), ' ', remaining && button),
    html('p', {class: 'settings'}, shown.slice(0, MOST_SETTINGS).map((number) =>
      html('code', {}, settingOf(decisions[number], found.values[number])))),
    html('p', {class: 'quiet'}, shown.length > MOST_SETTINGS && `And ${shown.length - MOST_SETTINGS} more. `,
      shown.length < decisions.length && 'The others have their lowest values. ',
      !hasCost && 'To see the cheapest, declare a cost in the model or give --cost.'),
  ];
}

/** The verdict on all the properties together, and the cheapest design. Returns the function that updates them. */
function togetherPanel(data, choose) {
  const {overall, results, decisions} = data;
  const several = results.length > 1;
  if (!overall || (!several && decisions.length === 0)) {
    return () => {};
  }
  const summary = html('div', {});
  const cheapest = html('div', {});
  const advice = several && overall.verdict === 'Maybe' && overall.explanation && advicePane(overall, data);
  byId('together').hidden = false;
  byId('together').append(summary, html('div', {class: 'panes'}, cheapest, advice && advice.element));
  return (remaining) => {
    const {verdict, meaning, share} = judge(overall, remaining, data.selection ? 'combination' : 'design');
    const conflict = verdict !== 'False' ? [] : overall.conflict || conflictUnder(remaining, results);
    summary.replaceChildren(html('div', {},
      html('div', {class: 'title'},
        html('h2', {}, several ? `All ${results.length} properties together` : results[0].property),
        badge(overall, verdict)),
      shareBar(share), html('p', {class: 'quiet', id: 'joint'}, meaning),
      overall.reason && html('p', {}, `${overall.proved ? 'Left open' : 'Not proved'}: ${overall.reason}.`),
      conflict.length > 0 && html('p', {id: 'conflict'},
        `No remaining design meets ${listed(conflict)}${conflict.length > 1 ? ' together' : ''}.`)));
    const isOpen = verdict !== 'False' && verdict !== 'Inconsistent' && decisions.length > 0;
    cheapest.replaceChildren(...isOpen ? describeCheapest(data, remaining, choose) : []);
    if (advice) {
      advice.update(remaining, verdict);
    }
  };
}

function showBaseline({baseline, diagram}, choose) {
  if (!baseline) {
    return;
  }
  const describe = ({property, before, now, lost, design}) => {
    const button = html('button', {type: 'button'}, 'Choose one of them');
    button.onclick = () => choose([...design.entries()]);
    return html('li', {}, html('b', {}, property), ` is ${now}, and was ${before}. `,
      design && `It now fails in ${lost || 'some'} of the designs in which it held. `, design && diagram && button);
  };
  byId('baseline').hidden = false;
  byId('baseline').append(
    html('h2', {}, `${baseline.regressions.length > 0 ? 'Worse' : 'Nothing is worse'} than in the baseline`),
    html('ul', {}, baseline.regressions.map(describe)),
    ...baseline.notes.map((note) => html('p', {class: 'quiet'}, `Note: ${note}.`)));
}
