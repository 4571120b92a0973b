// What a reader wants first: the result in sentences, and whether any detector failed.
'use strict';

const MOST_OPEN_SENTENCES = 8;

// A height below those tested is known only by its upper bound.
const reachedHeight = ({status, h90_m}) =>
  status === 'measured' ? h90_m.value : status === 'below-range' ? h90_m.high ?? h90_m.value : null;

function lowestHeightSentence(heights) {
  const [lowest] = heights.filter(height => reachedHeight(height) !== null)
    .sort((a, b) => reachedHeight(a) - reachedHeight(b));
  if (!lowest) return 'No detector has a minimum height that these trials could measure.';
  const {detector, experiment, condition, works_to_m, enough_trials} = lowest;
  const from = `${heightText(reachedHeight(lowest))}${isMeasured(lowest) ? '' : ' or less'}`;
  return joined(
    `At best, steps from ${from} are found in 90% of trials`,
    `by ${detector} (${joined(experiment, conditionText(condition))})`,
    works_to_m && `but only up to about ${heightText(works_to_m)}`,
    !enough_trials && 'though the trials are too few to be sure') + '.';
}

function rangeText(rows, figure) {
  const shares = rows.filter(row => hasValue(row[figure])).map(row => row[figure].value);
  if (shares.length === 0) return null;
  const ends = [Math.min(...shares), Math.max(...shares)];
  return `${distinct(ends.map(wholePercent)).join(' to ')}%`;
}

// For a detector that has no minimum height in its experiment.
function ratesSentence(total, allRows) {
  const rows = allRows.filter(row => row.detector === total.detector);
  const detected = rangeText(rows.filter(row => !row.passable), 'detection_rate');
  const stopped = rangeText(rows, 'false_stop_rate');
  const stops = total.false_stops_per_100m;
  const parts = [
    detected && `detects the hazard in ${detected} of trials`,
    !detected && hasValue(stops) ?
      `makes ${rounded(stops.value)} false stops per 100 m (95% interval ${rounded(stops.low)} ` +
        `to ${rounded(stops.high)})` :
      stopped && `stops falsely in ${stopped} of controls`,
  ].filter(Boolean);
  return `${total.detector} ${parts.join(' and ') || 'has no figures here'}.`;
}

function heightSentence({condition, sentence}) {
  const where = conditionText(condition);
  return where ? `With ${where}, ${sentence}` : sentence;
}

function sentencesOf({totals, rows, heights, speeds}) {
  return totals.flatMap(total => {
    const own = [...heights, ...speeds].filter(answer => answer.detector === total.detector);
    const nuisance = hasValue(total.nuisance_rate) ? ` It stops in ` +
      `${Math.round(100 * total.nuisance_rate.value)}% of trials at steps that it should cross.` : '';
    const remarks = nuisance + [...total.troubles.map(({sentence}) => sentence), ...total.caveats]
      .map(remark => ` ${remark}`).join('');
    return (own.length > 0 ? own.map(heightSentence) : [ratesSentence(total, rows)])
      .map((sentence, i) => i === 0 ? sentence + remarks : sentence);
  });
}

function answerSection(experiments) {
  const sentences = experiments.flatMap(sentencesOf);
  const heights = experiments.flatMap(experiment => experiment.heights);
  const lead = report.tables?.find(table => table.lead)?.lead ?? (
    sentences.length === 1 ? sentences[0] :
    heights.length > 0 ? lowestHeightSentence(heights) : null);
  const lists = sentences.length === 1 ? [] : experiments.map(experiment => titled(experiment.name,
    element('ul', {}, sentencesOf(experiment).map(sentence => element('li', {}, sentence)))));
  return element('section', {id: 'answer'},
    lead && element('p', {className: 'lead'}, lead),
    lead && sentences.length > MOST_OPEN_SENTENCES ?
      element('details', {}, element('summary', {}, `All ${sentences.length} results`), lists) :
      lists,
    experiments.map(({name, totals: [{set_up, not_covered_sentence}]}) =>
      element('p', {className: 'set-up'},
        `${name}${set_up ? ` simulates ${set_up}` : ''}. ${not_covered_sentence}`)));
}

function failureSection() {
  const failed = report.totals.filter(total => total.failed_frames > 0);
  if (failed.length === 0) return null;
  const frames = count => `${count} frame${count === 1 ? '' : 's'}`;
  return element('section', {id: 'failures'},
    element('h2', {}, 'This run is incomplete'),
    element('p', {}, 'A frame on which a detector failed counts as a miss in every figure.'),
    failed.map(total => titled(
      `${total.detector} failed on ${frames(total.failed_frames)} of ${total.experiment}`,
      total.failures.map((failure, place) => element('details', {open: place === 0},
        element('summary', {}, `${frames(failure.frames)}, first in ${failure.sequence}`),
        element('pre', {}, failure.message))))));
}
