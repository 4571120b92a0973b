// The report's data, and how its values are worded.
'use strict';

const report = JSON.parse(document.getElementById('data').textContent);
const NOTHING = '–';

// Strings become text nodes, so a user's names are never read as markup.
function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.flat(Infinity).filter(child => child !== null));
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

const distinct = values => [...new Set(values)];
const joined = (...parts) => parts.filter(Boolean).join(', ');
const hasValue = estimate => (estimate?.value ?? null) !== null;

// A heading and its content, or nothing where there is no content.
function titled(title, ...content) {
  const nodes = content.flat(Infinity).filter(node => node !== null);
  return nodes.length === 0 ? [] : [element('h3', {}, title), ...nodes];
}

// Only a true 0 or 1 reads as 0% or 100%.
function wholePercent(share) {
  return Math.round(share > 0 && share < 1 ? Math.min(Math.max(100 * share, 1), 99) : 100 * share);
}

const percentText = ({value}) => value === null ? NOTHING : `${wholePercent(value)}%`;
const intervalText = ({low, high}) =>
  low === null ? '' : `${wholePercent(low)}–${wholePercent(high)}`;
const centimetres = metres => Number((100 * metres).toPrecision(6));
const rounded = value => Number(value.toPrecision(3));
const heightText = metres => `${(100 * metres).toFixed(1)} cm`;
const valueText = value => Array.isArray(value) ? JSON.stringify(value) : String(value);

function conditionText(condition, ...skippedKeys) {
  return Object.entries(condition)
    .filter(([key]) => !skippedKeys.includes(key))
    .map(([key, value]) =>
      key === report.height_key ? `${centimetres(value)} cm` : `${key} = ${valueText(value)}`)
    .join(', ');
}
