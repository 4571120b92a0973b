// Rates against the height or, failing that, against the first axis of the sweep.
'use strict';

// Okabe and Ito's colour-blind set. Its length and that of the marks share no factor, so 35 series
// all look different.
const COLOURS = ['#0072b2', '#d55e00', '#009e73', '#cc79a7', '#e69f00', '#56b4e9', '#333333'];
const MARKS = [
  {style: 'circle', glyph: '●'}, {style: 'rect', glyph: '■'}, {style: 'triangle', glyph: '▲'},
  {style: 'rectRot', glyph: '◆'}, {style: 'crossRot', glyph: '✕'},
];
const CHARTS = [
  {title: 'Detection rate', figure: 'detection_rate', dashed: 'false_alarm_rate',
   note: 'dashed: false alarms'},
  {title: 'Recall', figure: 'recall'},
  {title: 'Precision', figure: 'precision'},
];

Chart.defaults.animation = false;
Chart.defaults.font.family = 'system-ui, sans-serif';
Chart.defaults.color = '#5c6776';
Chart.defaults.borderColor = '#edf0f3';

function axisOf(rows) {
  const keys = Object.keys(rows[0].condition);
  const key = keys.includes(report.height_key) ? report.height_key : keys[0];
  if (key === undefined) return null;
  const isHeight = key === report.height_key;
  const numeric = rows.every(row => typeof row.condition[key] === 'number');
  const convert = !numeric ? valueText : isHeight ? centimetres : Number;
  const x = row => convert(row.condition[key]);
  return {key, numeric, x, title: isHeight ? 'height (cm)' : key, values: [...new Set(rows.map(x))]};
}

// One for each detector and each value of the other axes. A detector with only one series keeps its
// colour from one experiment to the next.
function seriesOf(rows, axis) {
  const name = row =>
    [`${row.detector} (${row.task})`, conditionText(row.condition, axis.key)]
      .filter(Boolean).join(', ');
  const groups = groupBy(rows, name);
  const oneEach = groups.length === new Set(rows.map(row => row.detector)).size;
  const detectors = [...new Set(report.rows.map(row => row.detector))];
  return groups.map(([label, members], place) => {
    const index = oneEach ? detectors.indexOf(members[0].detector) : place;
    return {
      label,
      rows: axis.numeric ? members.sort((a, b) => axis.x(a) - axis.x(b)) : members,
      colour: COLOURS[index % COLOURS.length],
      mark: MARKS[index % MARKS.length],
    };
  });
}

function legendEntry({label, colour, mark}) {
  return element('span', {}, element('span', {style: `color: ${colour}`}, `${mark.glyph} `), label);
}

function pointsOf(series, axis, figure, part) {
  return series.rows.map(row => ({
    x: axis.x(row),
    y: row[figure][part] === null ? null : 100 * row[figure][part],
    estimate: row[figure],
  }));
}

function lineDatasets(series, axis, {figure, dashed}) {
  const {label, colour, mark} = series;
  const line = {borderColor: colour, backgroundColor: colour, pointStyle: mark.style, clip: 8};
  const edge = {borderWidth: 0, pointRadius: 0, pointHitRadius: 0, pointHoverRadius: 0, order: 1};
  return [
    {...line, label, data: pointsOf(series, axis, figure, 'value'), borderWidth: 2, pointRadius: 4},
    {...edge, data: pointsOf(series, axis, figure, 'low')},
    {...edge, data: pointsOf(series, axis, figure, 'high'), fill: '-1',
     backgroundColor: `${colour}20`},
    ...dashed ? [{...line, label: `${label}, false alarms`, borderWidth: 1.5, borderDash: [5, 4],
                  pointRadius: 0, pointHitRadius: 5,
                  data: pointsOf(series, axis, dashed, 'value')}] : [],
  ];
}

function barDatasets(series, axis, {figure, dashed}) {
  const data = pointsOf(series, axis, figure, 'value');
  data.forEach((point, i) => point.chance = dashed ? series.rows[i][dashed].value : null);
  return [{label: series.label, data, backgroundColor: `${series.colour}b0`, maxBarThickness: 48}];
}

// Draws on each bar its interval and, dashed, its chance level.
const whiskers = {
  id: 'whiskers',
  afterDatasetsDraw(chart) {
    const y = share => chart.scales.y.getPixelForValue(100 * share);
    const stroke = (dashes, x0, y0, x1, y1) => {
      chart.ctx.setLineDash(dashes);
      chart.ctx.stroke(new Path2D(`M ${x0} ${y0} L ${x1} ${y1}`));
    };
    chart.ctx.save();
    chart.ctx.strokeStyle = '#1c2430';
    chart.data.datasets.forEach(({data}, i) => data.forEach(({estimate, chance}, j) => {
      const {x, width} = chart.getDatasetMeta(i).data[j];
      if (estimate.value !== null) stroke([], x, y(estimate.low), x, y(estimate.high));
      if (chance !== null) stroke([4, 3], x - width / 2, y(chance), x + width / 2, y(chance));
    }));
    chart.ctx.restore();
  },
};

function chartOptions(axis, asLines) {
  const tickTestedValues = scale =>
    scale.ticks = [...axis.values].sort((a, b) => a - b).map(value => ({value}));
  const x = asLines ?
    {type: 'linear', bounds: 'data', afterBuildTicks: tickTestedValues,
     ticks: {callback: String, maxRotation: 0}} :
    {labels: axis.values};
  return {
    maintainAspectRatio: false,
    layout: {padding: {top: 6, right: 6}},
    scales: {
      x: {...x, title: {display: true, text: axis.title}},
      y: {min: 0, max: 100, ticks: {stepSize: 25, callback: value => `${value}%`}},
    },
    plugins: {
      legend: {display: false},
      tooltip: {
        filter: item => item.dataset.label !== undefined,
        callbacks: {
          label: ({dataset, raw: {estimate}}) =>
            `${dataset.label}: ${percentText(estimate)} (${intervalText(estimate)})`,
        },
      },
    },
  };
}

function drawChart(canvas, allSeries, axis, chart) {
  const asLines = axis.numeric && axis.values.length > 1;
  const barAxis = {...axis, x: row => String(axis.x(row)), values: axis.values.map(String)};
  const datasets = allSeries.flatMap(series =>
    asLines ? lineDatasets(series, axis, chart) : barDatasets(series, barAxis, chart));
  new Chart(canvas, {
    type: asLines ? 'line' : 'bar',
    data: {datasets},
    options: chartOptions(asLines ? axis : barAxis, asLines),
    plugins: asLines ? [] : [whiskers],
  });
}

// Chart.js takes its size from the page, so `parent` must be on it already.
function appendCharts(parent, rows) {
  const measured = rows.filter(row => row.detection_rate.value !== null);
  const axis = measured.length > 0 ? axisOf(measured) : null;
  if (axis === null) return;
  const allSeries = seriesOf(measured, axis);
  const grid = element('div', {className: 'charts'});
  parent.append(element('div', {className: 'legend'}, allSeries.map(legendEntry)), grid);
  const canvases = CHARTS.map(({title, note}) => {
    const canvas = element('canvas', {role: 'img', ariaLabel: `${title} against ${axis.title}`});
    grid.append(element('figure', {},
      element('figcaption', {}, element('b', {}, title), note ?? null),
      element('div', {className: 'plot'}, canvas)));
    return canvas;
  });
  CHARTS.forEach((chart, i) => drawChart(canvases[i], allSeries, axis, chart));
}
