// Which charts an experiment gets. Each function gives a list of plots, empty if there is no data.
'use strict';

// Okabe and Ito's colour-blind set. Its length and that of the marks share no factor, so 35 series
// all look different.
const COLOURS = ['#0072b2', '#d55e00', '#009e73', '#cc79a7', '#e69f00', '#56b4e9', '#333333'];
const MARKS = [
  {style: 'circle', glyph: '●'}, {style: 'rect', glyph: '■'}, {style: 'triangle', glyph: '▲'},
  {style: 'rectRot', glyph: '◆'}, {style: 'crossRot', glyph: '✕'},
];
const DETECTORS = distinct(report.rows.map(row => row.detector));
const DEFAULT_SCORE = 128;

// The axes on which the items differ come first, and of those the height.
function axesOf(items) {
  const keys = Object.keys(items[0]?.condition ?? {});
  const axes = keys.map(key => {
    const isHeight = key === report.height_key;
    const numeric = items.every(item => typeof item.condition[key] === 'number');
    const convert = !numeric ? valueText : isHeight ? centimetres : Number;
    const of = item => convert(item.condition[key]);
    const varies = distinct(items.map(of)).length > 1;
    return {key, of, varies, isHeight, title: isHeight ? 'height (cm)' : key};
  });
  return axes.sort((a, b) => b.varies - a.varies || b.isHeight - a.isHeight);
}

const NO_AXIS = {of: () => 'all trials', title: ''};
const seriesName = (item, ...keys) =>
  joined(item.detector, conditionText(item.condition ?? {}, ...keys));

// One for each detector and each value of the axes but `key`. A detector with only one series keeps
// its colour from one chart to the next.
function seriesOf(items, key, pointsOf) {
  const groups = groupBy(items, item => seriesName(item, key));
  const oneEach = groups.length === distinct(items.map(item => item.detector)).length;
  return groups.map(([label, members], place) => {
    const index = oneEach ? DETECTORS.indexOf(members[0].detector) : place;
    return {label, points: members.flatMap(pointsOf),
            colour: COLOURS[index % COLOURS.length], mark: MARKS[index % MARKS.length]};
  });
}

function plotAlong(axis, items, pointOf, plot) {
  const series = seriesOf(items, axis.key, item => ({x: axis.of(item), ...pointOf(item)}))
    .filter(({points}) => points.some(hasValue));
  if (series.length === 0) return [];
  series.forEach(({points}) => points.sort((a, b) => typeof a.x === 'number' ? a.x - b.x : 0));
  return [{x: {title: axis.title}, y: PERCENT, series, ...plot}];
}

function figurePlot(rows, figure, plot, chance) {
  const pointOf = row => ({...row[figure], chance: row[chance]?.value});
  return plotAlong(axesOf(rows)[0] ?? NO_AXIS, rows, pointOf, plot);
}

const inCentimetres = estimate => Object.fromEntries(
  Object.entries(estimate).map(([part, metres]) => [part, metres && centimetres(metres)]));
const isMeasured = height => height.status === 'measured' && hasValue(height.h90_m);

function designPlot({heights, rows}) {
  const [axis] = axesOf(heights);
  if (!axis?.varies) return [];
  const gap = {value: null, low: null, high: null};
  const highest = Math.max(...rows.map(row => row.condition[report.height_key] ?? 0));
  const bounded = ({value, low, high}) => ({value, low: low ?? 0, high: high ?? highest});
  const pointOf = height => isMeasured(height) ? inCentimetres(bounded(height.h90_m)) : gap;
  return plotAlong(axis, heights, pointOf, {
    title: 'Minimum height', y: {title: 'h90 (cm)', text: value => String(rounded(value))},
    note: 'Lower is better. A gap is where the tested heights gave no h90, and an interval ' +
      'that they leave open is drawn to their limit.',
  });
}

function detectionPlot({rows, heights}) {
  const note = 'Trials detected. Dashed: false alarms, the chance level.';
  const plots = figurePlot(rows, 'detection_rate', {title: 'Detection rate', note},
    'false_alarm_rate');
  const measured = heights.filter(isMeasured);
  if (plots.length === 0 || measured.length === 0) return plots;
  for (const series of plots[0].series) {
    const height = measured.find(item => seriesName(item) === series.label);
    series.crossing = height && inCentimetres(height.h90_m);
  }
  return [{...plots[0], level: 0.9, note: `${note} Dotted: h90, with its interval as a bar.`}];
}

const recallPlot = ({rows}) => figurePlot(rows, 'recall',
  {title: 'Recall', note: 'The share of the hazard that was marked.'});
const precisionPlot = ({rows}) => figurePlot(rows, 'precision',
  {title: 'Precision', note: 'The share of the marks that were right.'});

// Where there is a hazard, the controls are short and the table says enough.
const falseStopPlot = ({rows}) => rows.some(row => hasValue(row.detection_rate)) ? [] :
  figurePlot(rows, 'false_stops_per_100m', {
    title: 'False stops per 100 m', note: 'On ground without a hazard. Lower is better.',
    y: {text: value => String(rounded(value))},
  });

function thresholdPlot({totals}) {
  const pointsOf = total => (total.thresholds ?? [])
    .filter(({precision, recall}) => precision !== null && recall !== null)
    .map(({score, precision, recall}) => ({
      x: recall, value: precision, radius: score === DEFAULT_SCORE ? 7 : 2.5,
      name: `score ${score} or more: recall ${PERCENT.text(recall)}`,
    }));
  const series = seriesOf(totals, null, pointsOf).filter(({points}) => points.length > 0);
  return series.length === 0 ? [] : [{
    title: 'Precision against recall', series,
    note: `Over the score threshold, in all conditions. The large mark is at ${DEFAULT_SCORE}, ` +
      'which all other figures use.',
    x: {...PERCENT, title: 'recall'}, y: {...PERCENT, title: 'precision'},
  }];
}

function heatMaps({rows}) {
  const measured = rows.filter(row => hasValue(row.detection_rate));
  const [x, y] = axesOf(measured);
  if (!y?.varies) return [];
  return groupBy(measured, row => seriesName(row, x.key, y.key)).map(([name, members]) => ({
    title: 'Detection rate map', note: `${name}: per cent of trials detected.`, x, y,
    configOf: heatMapConfig,
    cells: members.map(row => ({x: x.of(row), y: y.of(row), estimate: row.detection_rate})),
  }));
}

// One condition at a time, starting with the middle one.
function appendDistanceChart(parent, {name, rows}) {
  const conditions = groupBy(rows.filter(row => row.by_distance?.length > 0),
    row => conditionText(row.condition));
  if (conditions.length === 0) return;
  const control = element('select', {ariaLabel: 'Condition'},
    conditions.map(([text]) => element('option', {}, text)));
  control.selectedIndex = Math.floor(conditions.length / 2);
  const pointsOf = row => row.by_distance.map(bin =>
    ({x: rounded(bin.distance_m), ...bin.detection_rate, chance: bin.false_alarm_rate?.value}));
  const draw = () => {
    const [text, members] = conditions[control.selectedIndex];
    return appendChart(parent, name, {
      title: 'Detection against distance', x: {title: 'distance (m)'}, y: PERCENT,
      note: `${joined('During the approach', text)}. Dashed: the chance level.`,
      series: seriesOf(members.map(row => ({...row, condition: {}})), null, pointsOf),
      control: conditions.length > 1 ? control : null,
    });
  };
  let figure = draw();
  control.onchange = () => {
    Chart.getChart(figure.querySelector('canvas')).destroy();
    const next = draw();
    figure.replaceWith(next);
    figure = next;
    control.focus();
  };
}

function appendCharts(parent, experiment) {
  const grid = element('div', {className: 'charts'});
  parent.append(grid);
  const append = (...kinds) => kinds.flatMap(plotsOf => plotsOf(experiment))
    .forEach(plot => appendChart(grid, experiment.name, plot));
  const stopping = [safeSpeedPlot, stopRatePlot];
  const searched = experiment.speeds.length > 0;
  append(...searched ? stopping : [], designPlot, detectionPlot, ...searched ? [] : stopping,
    falseStopPlot, recallPlot, precisionPlot);
  appendDistanceChart(grid, experiment);
  append(thresholdPlot, heatMaps);
}
