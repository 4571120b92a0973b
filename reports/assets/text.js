// The report's data, and how its values are worded.
'use strict';

const report = JSON.parse(document.getElementById('data').textContent);
const NOTHING = '–';

// Strings become text nodes, so a user's names are never read as markup.
function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.flat().filter(child => child !== null));
  return node;
}

function swatch(colour) {
  return element('span', {className: 'swatch', style: `background: ${colour}`});
}

// Groups come in the order of their first items.
function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return [...groups];
}

// Only a true 0 or 1 reads as 0% or 100%.
function wholePercent(share) {
  return Math.round(share > 0 && share < 1 ? Math.min(Math.max(100 * share, 1), 99) : 100 * share);
}

const percentText = ({value}) => value === null ? NOTHING : `${wholePercent(value)}%`;
const intervalText = ({low, high}) =>
  low === null ? '' : `${wholePercent(low)}–${wholePercent(high)}`;
const centimetres = metres => Number((100 * metres).toPrecision(6));
const valueText = value => Array.isArray(value) ? JSON.stringify(value) : String(value);

function conditionText(condition, skippedKey) {
  return Object.entries(condition)
    .filter(([key]) => key !== skippedKey)
    .map(([key, value]) =>
      key === report.height_key ? `${centimetres(value)} cm` : `${key} = ${valueText(value)}`)
    .join(', ');
}
