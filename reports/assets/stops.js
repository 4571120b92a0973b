// Stopping: its rate against speed, the safe speed, and the worst trial as seen from above.
'use strict';

const SPEED_KEY = 'rig.speed_mps';

function stopRatePlot({rows, speeds}) {
  const axes = axesOf(rows);
  const axis = axes.find(({key, varies}) => key === SPEED_KEY && varies) ?? axes[0] ?? NO_AXIS;
  return plotAlong(axis, rows, row => ({...row.stop_rate}), {
    title: 'Stop rate', level: speeds[0]?.share,
    note: 'Trials in which the robot stops short of the hazard. The band\'s lower edge is the bound.',
  });
}

function safeSpeedPlot({speeds}) {
  const [axis] = axesOf(speeds);
  return !axis?.varies ? [] : plotAlong(axis, speeds, ({speed_mps}) => ({...speed_mps}), {
    title: 'Safe speed', y: {title: 'm/s', text: value => String(rounded(value))},
    note: 'Shown with 95% confidence; the band reaches to a speed that is surely too fast. ' +
      'A gap is where none was shown.',
  });
}

function shape(tag, attributes) {
  const node = document.createElementNS('http://www.w3.org/2000/svg', tag);
  Object.entries(attributes).forEach(([name, value]) => node.setAttribute(name, value));
  return node;
}

// The world's y is to the left, which is up the page.
const pairsOf = flat => flat.filter((_, i) => i % 2 === 0).map((x, i) => [x, -flat[2 * i + 1]]);

function viewFromAbove({way, hazard, marks, seen_from, rest, width_m}) {
  const width = 1000 * width_m;
  const [xs, ys] = [0, 1].map(axis => pairsOf([...way, ...marks]).map(point => point[axis]));
  const [left, right] = [Math.min(...xs) - width / 4, Math.max(...xs) + width / 2];
  const half = Math.max(...ys.map(y => Math.abs(y) + 0.7 * width), (right - left) / 5);
  const pen = (right - left) / 200;
  const line = (flat, stroke, size) =>
    shape('polyline', {points: pairsOf(flat).join(' '), fill: 'none', stroke, 'stroke-width': size});
  const front = (flat, colour) => pairsOf(flat).map(([x, y]) => shape('line',
    {x1: x, x2: x, y1: y - width / 2, y2: y + width / 2, stroke: colour, 'stroke-width': 2 * pen}));
  const view = shape('svg', {viewBox: `${left} ${-half} ${right - left} ${2 * half}`, role: 'img',
                             'aria-label': 'The trial from above'});
  view.append(line(way, '#dde3ea', width), line(hazard, '#d55e00', 2 * pen),
    ...pairsOf(marks).map(([cx, cy]) => shape('circle', {cx, cy, r: 1.2 * pen, fill: '#009e73'})),
    ...front(seen_from, '#56b4e9'), ...front(rest, '#333333'));
  return view;
}

// The worst that matters: at the safe speed if there is one, or else of the highest hazard.
function worstStopFigure(rows, speeds) {
  const safe = speeds.filter(speed => speed.detector === rows[0].detector)
    .map(speed => speed.speed_mps.value);
  const atSafe = rows.filter(row => safe.includes(row.condition[SPEED_KEY]));
  const height = row => row.condition[report.height_key] ?? 0;
  const [row] = (atSafe.length > 0 ? atSafe : rows)
    .sort((a, b) => height(b) - height(a) || a.stop_margin_m.worst - b.stop_margin_m.worst);
  const {worst_stop: stop, stop_margin_m: {worst}} = row;
  const ending = !stop.warned ? 'No mark lasted, so the robot reached the hazard.' :
    `It came to rest ${Math.abs(worst).toFixed(2)} m ${worst > 0 ? 'short of' : 'past'} the hazard.`;
  return element('figure', {className: 'above'}, viewFromAbove(stop), element('figcaption', {},
    element('b', {}, seriesName(row)), element('p', {}, ending),
    element('code', {}, replayCommand({sequence: stop.sequence, detector: row.detector}))));
}

function worstStops({rows, speeds}) {
  const stopping = rows.filter(row => hasValue(row.stop_rate));
  const key = [['#dde3ea', 'corridor'], ['#d55e00', 'hazard'], ['#009e73', 'last marks'],
               ['#56b4e9', 'the robot\'s front then'], ['#333333', 'its front at rest']];
  return stopping.length === 0 ? null : element('div', {},
    element('div', {className: 'legend'},
      key.map(([colour, name]) => element('span', {}, swatch(colour), name))),
    element('div', {className: 'charts'}, groupBy(stopping, row => row.detector)
      .map(([, own]) => worstStopFigure(own, speeds))));
}
