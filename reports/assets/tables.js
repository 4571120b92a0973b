// An experiment's figures as tables. A cell with nothing to show is null.
'use strict';

const small = text => element('small', {}, text);
const field = (name, show) => row => (row[name] ?? null) === null ? null : show(row[name], row);
const estimate = (name, show) => row => hasValue(row[name]) ? show(row[name]) : null;

const rate = name => estimate(name, share => [percentText(share), small(intervalText(share))]);
const meanError = name => field(name, error => heightText(error.mean_abs));
const time = (name, part) => field(name, times => `${times[part].toFixed(1)} ms`);
const firstSeen = part => field('first_detection_m', ({[part]: metres, at_least}) =>
  metres === null ? null : `${at_least ? '≥ ' : ''}${metres.toFixed(2)} m`);
const stopsPer100m = estimate('false_stops_per_100m', ({value, low, high}) =>
  [value.toFixed(1), small(`${low.toFixed(1)}–${high.toFixed(1)}`)]);
const detectorName = row => [row.detector, ' ', small(row.task)];

const ROW_COLUMNS = {
  'Condition': row => [conditionText(row.condition) || 'all trials',
                       row.passable ? small('passable') : null],
  'Trials': row => row.trials,
  'Controls': row => row.controls,
  'Detected': rate('detection_rate'),
  'False alarms': rate('false_alarm_rate'),
  'False stops': rate('false_stop_rate'),
  'Stops in time': rate('stop_rate'),
  'Worst margin': field('stop_margin_m', ({worst}) => worst === null ? null : `${worst.toFixed(2)} m`),
  'Nuisance stops': rate('nuisance_rate'),
  'Recall': rate('recall'),
  'Precision': rate('precision'),
  'First seen, median': firstSeen('median'),
  'First seen, 9 in 10': firstSeen('p10'),
};
const TOTAL_COLUMNS = {
  'Detector': detectorName,
  'Recall': rate('recall'),
  'Precision': rate('precision'),
  'Strict recall': estimate('strict_recall', percentText),
  'Strict precision': estimate('strict_precision', percentText),
  'Distance error (mean abs.)': meanError('distance_error_m'),
  'Height error (mean abs.)': meanError('height_error_m'),
};
const HAZARD_FREE_COLUMNS = {
  'Detector': detectorName,
  'False stops per 100 m': stopsPer100m,
  'Driven': row => row.driven_m > 0 ? `${rounded(row.driven_m)} m` : null,
  'False pixels': estimate('hazard_free_false_positive_rate', ({value}) => PERCENT.text(value)),
};
const TIME_COLUMNS = {
  'Detector': detectorName,
  'Median': time('time_ms', 'median'),
  '95th percentile': time('time_ms', 'p95'),
  'Own median, without the round trip': time('own_time_ms', 'median'),
  'Own 95th percentile': time('own_time_ms', 'p95'),
  'Timed': field('time_ms', ({alone}) => alone ? 'alone, in a serial pass' : 'beside other work'),
};

function table(names, lines) {
  const headings = names.map(heading => element('th', {}, heading));
  return element('div', {className: 'scroll'}, element('table', {},
    element('thead', {}, element('tr', {}, headings)), element('tbody', {}, lines)));
}

const usedColumns = (columns, rows) =>
  Object.entries(columns).filter(([, cell]) => rows.some(row => cell(row) !== null));

function tableLine(columns, row) {
  const cells = columns.map(([, cell]) => element('td', {}, cell(row) ?? NOTHING));
  return element('tr', {}, row.applicable === false ?
    [cells[0], element('td', {colSpan: cells.length - 1}, 'not applicable')] :
    cells);
}

function rowsTable(rows) {
  const columns = usedColumns(ROW_COLUMNS, rows);
  const lines = groupBy(rows, row => row.detector).flatMap(([, members]) => [
    element('tr', {}, element('th', {colSpan: columns.length}, detectorName(members[0]))),
    ...members.map(row => tableLine(columns, row)),
  ]);
  return table(columns.map(([name]) => name), lines);
}

function totalsTable(allColumns, totals) {
  const columns = usedColumns(allColumns, totals);
  return columns.length < 2 ? null :
    table(columns.map(([name]) => name), totals.map(total => tableLine(columns, total)));
}

function experimentTables({rows, totals}) {
  return [
    ...titled('All conditions together', totalsTable(TOTAL_COLUMNS, totals)),
    ...titled('On ground without a hazard', totalsTable(HAZARD_FREE_COLUMNS, totals)),
    ...titled('Time per frame', totalsTable(TIME_COLUMNS, totals)),
    element('details', {open: rows.length <= 12},
      element('summary', {}, 'By condition'), rowsTable(rows)),
  ];
}

function extraTable({title, rows: [names, ...rows], notes}) {
  const line = cells => element('tr', {}, cells.map(cell => element('td', {}, cell)));
  return titled(title, table(names, rows.map(line)), notes.map(note => element('p', {}, note)));
}
