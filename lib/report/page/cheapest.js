/* global NO_DESIGNS, ALL_DESIGNS */
/* exported findCheapest */

/** Terms that tie several decisions together multiply the partial designs that have to be told apart. */
const MOST_PARTIAL_DESIGNS = 20000;

/** The cheapest of the values from `low` to `high`. */
function cheapestValue(decision, prices, low, high) {
  let best = low;
  for (let value = low; prices.length > 0 && value <= high; ++value) {
    best = prices[value - decision.low] < prices[best - decision.low] ? value : best;
  }
  return best;
}

/**
 * The cheapest remaining design outside the set `failing`, as `{values, cost}`. It is null if there is none, and
 * undefined if the search grows too large.
 *
 * The decisions are made in the diagram's order. Of two partial designs that lead to the same nodes, of all designs, of
 * the failing ones and of each combined term, only the cheaper goes on.
 */
function findCheapest(remaining, failing, prices) {
  const {decisions, choices} = remaining;
  const order = [...decisions.keys()].sort((a, b) => decisions[a].level - decisions[b].level);
  const settle = (nodes, cost) => nodes.reduce((sum, node, at) =>
    at >= 2 && node === ALL_DESIGNS ? sum + prices.combined[at - 2][1] : sum, cost);
  const isAlive = (nodes) => nodes[0] !== NO_DESIGNS && nodes[1] !== ALL_DESIGNS;
  let partials = [{nodes: [remaining.all, failing, ...prices.combined.map(([node]) => node)], cost: prices.constant}]
    .filter(({nodes}) => isAlive(nodes));
  for (const number of order) {
    const decision = decisions[number];
    const own = prices.ofValues[number];
    const next = new Map();
    for (const partial of partials) {
      const edges = partial.nodes.map((node) => remaining.branches(node, decision.level));
      const ends = choices.has(number) ? [choices.get(number)] :
        [...new Set(edges.flat().map(({high}) => Math.min(high, decision.high)))].sort((a, b) => a - b);
      ends.forEach((high, at) => {
        const low = choices.has(number) ? high : at === 0 ? decision.low : ends[at - 1] + 1;
        const value = cheapestValue(decision, own, low, high);
        const reached = edges.map((list) => list.find((edge) => value <= edge.high).child);
        const cost = settle(reached, partial.cost + (own[value - decision.low] || 0));
        const nodes = reached.map((node, index) => index >= 2 && node === ALL_DESIGNS ? NO_DESIGNS : node);
        const rival = next.get(String(nodes));
        if (isAlive(nodes) && (!rival || cost < rival.cost)) {
          next.set(String(nodes), {nodes, cost, number, value, before: partial});
        }
      });
    }
    if (next.size > MOST_PARTIAL_DESIGNS) {
      return undefined;
    }
    partials = [...next.values()];
  }
  if (partials.length === 0) {
    return null;
  }
  const values = [];
  for (let partial = partials[0]; partial.before; partial = partial.before) {
    values[partial.number] = partial.value;
  }
  return {values, cost: partials[0].cost / prices.scale};
}
