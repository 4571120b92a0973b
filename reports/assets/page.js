// Lays out a section for each experiment: charts, figures, totals, timing and example frames.
'use strict';

const rate = name => row =>
  [percentText(row[name]), element('small', {}, intervalText(row[name]))];
const plainRate = name => row => percentText(row[name]);
const smallRate = name => ({[name]: {value}}) =>
  value === null ? NOTHING : `${Number((100 * value).toPrecision(2))}%`;
const meanError = name => row =>
  row[name] === null ? NOTHING : `${(100 * row[name].mean_abs).toFixed(1)} cm`;
const time = part => row => row.time_ms === null ? NOTHING : `${row.time_ms[part].toFixed(1)} ms`;
const timedHow = ({time_ms}) =>
  time_ms === null ? NOTHING : time_ms.alone ? 'alone' : 'beside other work';
const detectorName = row => [row.detector, ' ', element('small', {}, row.task)];

const ROW_COLUMNS = {
  'Condition': row => conditionText(row.condition) || 'all trials',
  'Trials': row => row.trials,
  'Detected': rate('detection_rate'),
  'False alarms': rate('false_alarm_rate'),
  'False stops': rate('false_stop_rate'),
  'Recall': rate('recall'),
  'Precision': rate('precision'),
  'Median time': time('median'),
};
const TOTAL_COLUMNS = {
  'Detector': detectorName,
  'Recall': rate('recall'),
  'Precision': rate('precision'),
  'Strict recall': plainRate('strict_recall'),
  'Strict precision': plainRate('strict_precision'),
  'False pixels on controls': smallRate('hazard_free_false_positive_rate'),
  'Mean absolute distance error': meanError('distance_error_m'),
  'Mean absolute height error': meanError('height_error_m'),
};
const TIME_COLUMNS = {
  'Detector': detectorName,
  'Median': time('median'),
  '95th percentile': time('p95'),
  'Timed': timedHow,
};

function tableLine(columns, row) {
  const cells = Object.values(columns).map(cell => element('td', {}, cell(row)));
  return element('tr', {}, row.applicable === false ?
    [cells[0], element('td', {colSpan: cells.length - 1}, 'not applicable to this hazard')] :
    cells);
}

function table(names, lines) {
  const headings = names.map(heading => element('th', {}, heading));
  return element('div', {className: 'scroll'}, element('table', {},
    element('thead', {}, element('tr', {}, headings)), element('tbody', {}, lines)));
}

function rowsTable(rows) {
  const colSpan = Object.keys(ROW_COLUMNS).length;
  return table(Object.keys(ROW_COLUMNS), groupBy(rows, row => row.detector).flatMap(([, members]) => [
    element('tr', {}, element('th', {colSpan}, detectorName(members[0]))),
    ...members.map(row => tableLine(ROW_COLUMNS, row)),
  ]));
}

function totalsTable(columns, totals) {
  return table(Object.keys(columns), totals.map(total => tableLine(columns, total)));
}

function failureNotes(totals) {
  return totals.filter(total => total.failed_frames > 0).map(total =>
    element('p', {className: 'failure'}, element('b', {}, total.detector),
      ` failed on ${total.failed_frames} of its frames. The first: ${total.first_failure}`));
}

function enlarge(src, alt) {
  const dialog = element('dialog', {onclick: () => dialog.close(), onclose: () => dialog.remove()},
    element('img', {src, alt}));
  document.body.append(dialog);
  dialog.showModal();
}

function exampleFigure({condition, control, trial, frame, url}) {
  const title = control ?
    ['control', conditionText(condition, report.height_key)].filter(Boolean).join(', ') :
    conditionText(condition);
  const alt = `${title} trial ${trial}, frame ${frame}`;
  return element('figure', {},
    element('img', {src: url, alt, onclick: () => enlarge(url, alt)}),
    element('figcaption', {}, element('b', {}, title), ` trial ${trial}, frame ${frame}`));
}

function exampleFrames(examples) {
  if (examples.length === 0) return [];
  return [
    element('h3', {}, 'Example frames'),
    element('div', {className: 'legend'}, report.legend.map(({meaning, rgb}) =>
      element('span', {}, swatch(`rgb(${rgb})`), meaning))),
    ...groupBy(examples, example => example.detector).flatMap(([detector, members]) => [
      element('h4', {}, detector),
      element('div', {className: 'examples'},
        members.sort((a, b) => a.control - b.control).map(exampleFigure)),
    ]),
  ];
}

function appendExperiment([name, rows], index) {
  const ours = item => item.experiment === name;
  const totals = report.totals.filter(ours);
  const section = element('section', {id: `experiment-${index}`},
    element('h2', {}, name), failureNotes(totals));
  document.querySelector('main').append(section);
  document.querySelector('nav').append(element('a', {href: `#${section.id}`}, name));
  appendCharts(section, rows);
  section.append(
    element('h3', {}, 'By condition'), rowsTable(rows),
    element('h3', {}, 'All conditions together'), totalsTable(TOTAL_COLUMNS, totals),
    element('h3', {}, 'Time per frame'), totalsTable(TIME_COLUMNS, totals),
    ...exampleFrames(report.examples.filter(ours)));
}

function appendExtraTables(tables) {
  if (!tables) return;
  const line = cells => element('tr', {}, cells.map(cell => element('td', {}, cell)));
  document.querySelector('main').append(element('section', {id: 'tables'},
    element('h2', {}, 'Tables'),
    tables.flatMap(({title, rows: [names, ...rows], notes}) => [
      element('h3', {}, title), table(names, rows.map(line)),
      ...notes.map(note => element('p', {}, note)),
    ])));
  document.querySelector('nav').append(element('a', {href: '#tables'}, 'Tables'));
}

function describeRun(run) {
  document.querySelector('h1').textContent = run ? run.suite : 'Report';
  if (!run) return;
  document.title = `${run.suite} · stepbench`;
  const facts = [
    `stepbench ${run.program_version}`, `simulator version ${run.simulator_version}`,
    run.processor, `${run.threads} thread${run.threads === 1 ? '' : 's'}`, run.created,
  ];
  document.querySelector('footer').append(...facts.map(fact => element('span', {}, fact)));
}

describeRun(report.run);
appendExtraTables(report.tables);
groupBy(report.rows, row => row.experiment).forEach(appendExperiment);
document.querySelector('nav').append(element('a', {href: '#terms'}, 'Terms'));
