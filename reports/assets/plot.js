// Draws series of estimates as lines with bands or bars with whiskers, and saves charts as images.
//
// A plot is {title, note, x, y, series}. A series is {label, colour, mark, points}, and a point is
// {x, value, low, high}, with `chance` where it has a chance level.
'use strict';

const INK = '#1c2430';
const PERCENT = {max: 1, text: share => `${rounded(100 * share)}%`, step: 0.25};

Chart.defaults.animation = false;
Chart.defaults.maintainAspectRatio = false;
Chart.defaults.font.family = 'system-ui, sans-serif';
Chart.defaults.color = '#5c6776';
Chart.defaults.borderColor = '#edf0f3';
Chart.defaults.plugins.legend.display = false;

function stroke(ctx, path, colour, {dashes = [], width = 1} = {}) {
  ctx.save();
  Object.assign(ctx, {strokeStyle: colour, lineWidth: width});
  ctx.setLineDash(dashes);
  ctx.stroke(new Path2D(path));
  ctx.restore();
}

const dataOf = (points, part) => points.map(point => ({x: point.x, y: point[part] ?? null, point}));

function lineDatasets({label, colour, mark, points}) {
  const line = {borderColor: colour, backgroundColor: colour, pointStyle: mark.style, clip: 8};
  const bare = {pointRadius: 0, pointHitRadius: 0, pointHoverRadius: 0, order: 1};
  return [
    {...line, label, data: dataOf(points, 'value'), borderWidth: 2,
     pointRadius: points.map(point => point.radius ?? 3.5)},
    {...bare, data: dataOf(points, 'low'), borderWidth: 0},
    {...bare, data: dataOf(points, 'high'), borderWidth: 0, fill: '-1',
     backgroundColor: `${colour}20`},
    {...line, ...bare, data: dataOf(points, 'chance'), borderWidth: 1.5, borderDash: [5, 4]},
  ];
}

function barDatasets({label, colour, points}) {
  const data = dataOf(points, 'value').map(item => ({...item, x: String(item.x)}));
  return [{label, data, backgroundColor: `${colour}b0`, maxBarThickness: 48, minBarLength: 3}];
}

// Draws on each bar its interval and, dashed, its chance level.
const whiskers = {
  id: 'whiskers',
  afterDatasetsDraw(chart) {
    const y = value => chart.scales.y.getPixelForValue(value);
    chart.data.datasets.forEach(({data}, i) => data.forEach(({point: {low, high, chance}}, j) => {
      const {x, width} = chart.getDatasetMeta(i).data[j];
      if (typeof high === 'number') stroke(chart.ctx, `M ${x} ${y(low ?? 0)} V ${y(high)}`, INK);
      if (typeof chance !== 'number') return;
      stroke(chart.ctx, `M ${x - width / 2} ${y(chance)} h ${width}`, INK, {dashes: [4, 3]});
    }));
  },
};

// A point without neighbours has no band, so its interval is drawn as a whisker.
const loneWhiskers = ({series}) => ({
  id: 'loneWhiskers',
  afterDatasetsDraw({ctx, scales}) {
    const y = value => scales.y.getPixelForValue(value);
    for (const {colour, points} of series) {
      points.forEach(({x, low, high}, i) => {
        if (typeof high !== 'number' || [points[i - 1], points[i + 1]].some(hasValue)) return;
        stroke(ctx, `M ${scales.x.getPixelForValue(x)} ${y(low ?? 0)} V ${y(high)}`, `${colour}70`,
          {width: 4});
      });
    }
  },
});

// Marks a level across the chart, and on it each series' `crossing` with its interval.
const crossings = ({level, series}) => ({
  id: 'crossings',
  afterDatasetsDraw({ctx, scales, chartArea: {left, right, bottom}}) {
    if (level === undefined) return;
    const y = scales.y.getPixelForValue(level);
    const x = value => Math.min(Math.max(scales.x.getPixelForValue(value), left), right);
    stroke(ctx, `M ${left} ${y} H ${right}`, `${INK}60`, {dashes: [2, 3]});
    for (const {colour, crossing: at} of series.filter(({crossing}) => crossing)) {
      stroke(ctx, `M ${x(at.value)} ${y - 5} V ${bottom}`, colour, {dashes: [2, 2], width: 1.5});
      stroke(ctx, `M ${x(at.low ?? scales.x.min)} ${y} H ${x(at.high ?? scales.x.max)}`,
        `${colour}90`, {width: 5});
    }
  },
});

function pointText(label, {value, low, high}, {text}) {
  const bounded = typeof low === 'number' && typeof high === 'number';
  return `${label}: ${text(value)}${bounded ? ` (${text(low)} to ${text(high)})` : ''}`;
}

const axisTitle = text => ({display: Boolean(text), text});

function plotConfig(plot) {
  const {x, y, series} = plot;
  const points = series.flatMap(({points}) => points);
  const values = distinct(points.map(point => point.x));
  const asLines = x.max !== undefined ||
    (values.length > 1 && values.every(value => typeof value === 'number'));
  const xScale = !asLines ? {labels: values.map(String)} :
    x.max === undefined ? {type: 'linear', ticks: {maxRotation: 0}} :
    {type: 'linear', min: 0, max: x.max, ticks: {stepSize: x.step, callback: x.text}};
  return {
    type: asLines ? 'line' : 'bar',
    data: {datasets: series.flatMap(asLines ? lineDatasets : barDatasets)},
    plugins: asLines ? [crossings(plot), loneWhiskers(plot)] : [whiskers],
    options: {
      layout: {padding: {top: 6, right: 6}},
      scales: {
        x: {...xScale, title: axisTitle(x.title)},
        y: {min: 0, max: y.max, suggestedMax: Math.max(...points.map(point => point.high ?? 0)),
            title: axisTitle(y.title), ticks: {stepSize: y.step, callback: y.text}},
      },
      plugins: {
        tooltip: {
          filter: item => item.dataset.label !== undefined,
          callbacks: {
            title: ([item]) => item && (item.raw.point.name ?? `${x.title}: ${item.raw.x}`),
            label: ({dataset, raw}) => pointText(dataset.label, raw.point, y),
          },
        },
      },
    },
  };
}

const whitePaper = {
  id: 'whitePaper',
  beforeDraw({ctx, width, height}) {
    ctx.fillStyle = '#fff';
    ctx.fillRect(0, 0, width, height);
  },
};

// The image stands alone: it has its own title and legend, and one size on every screen.
function saveChart(config, title, note) {
  Object.assign(config.options, {responsive: false, devicePixelRatio: 2, layout: {padding: 16}});
  Object.assign(config.options.plugins, {
    title: {display: true, text: title, color: INK, font: {size: 16}},
    subtitle: {display: true, text: note, padding: {bottom: 12}},
    legend: {display: true, position: 'bottom',
             labels: {usePointStyle: true, filter: item => item.text !== undefined}},
  });
  config.plugins.push(whitePaper);
  const chart = new Chart(element('canvas', {width: 900, height: 560}), config);
  const download = `${title.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '-')}.png`;
  const link = element('a', {href: chart.toBase64Image(), download});
  chart.destroy();
  document.body.append(link);
  link.click();
  link.remove();
}

function legendEntry({label, colour, mark}) {
  return element('span', {}, element('span', {style: `color: ${colour}`}, `${mark.glyph} `), label);
}

// Adds the figure and returns it. Chart.js takes its size from the page, so `parent` must be on it.
function appendChart(parent, experiment, plot) {
  const {title, note, series = [], control = null, configOf = plotConfig} = plot;
  const canvas = element('canvas', {role: 'img', ariaLabel: `${title}. ${note}`});
  const onclick = () => saveChart(configOf(plot), `${experiment}: ${title}`, note);
  const figure = element('figure', {className: 'chart'},
    element('figcaption', {},
      element('b', {}, title), element('button', {onclick}, 'Save PNG'), element('span', {}, note)),
    element('div', {className: 'plot'}, canvas),
    element('div', {className: 'legend'}, series.map(legendEntry), control));
  parent.append(figure);
  new Chart(canvas, configOf(plot));
  return figure;
}
