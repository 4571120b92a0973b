// Lays out the page: the answer, any failures, and a section for each experiment.
'use strict';

function experimentOf([name, rows]) {
  const ours = items => (items ?? []).filter(item => item.experiment === name);
  return {name, rows, totals: ours(report.totals), heights: ours(report.min_heights),
          speeds: ours(report.safe_speeds), clips: ours(report.clips)};
}

function appendLink(id, name) {
  document.querySelector('nav').append(element('a', {href: `#${id}`}, name));
}

function appendSection(id, name, ...content) {
  const section = element('section', {id}, element('h2', {}, name), content);
  document.querySelector('main').append(section);
  appendLink(id, name);
  return section;
}

function appendExperiment(experiment, index) {
  const section = appendSection(`experiment-${index}`, experiment.name);
  appendCharts(section, experiment);
  section.append(...experimentTables(experiment),
    ...titled('The worst stop, from above', worstStops(experiment)),
    ...titled('Trials to look at', clipGallery(experiment.clips)));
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

const experiments = groupBy(report.rows, row => row.experiment).map(experimentOf);
describeRun(report.run);
document.querySelector('main').append(answerSection(experiments), failureSection() ?? '');
if (report.tables) appendSection('tables', 'Tables', report.tables.map(extraTable));
experiments.forEach(appendExperiment);
appendLink('terms', 'Terms');
