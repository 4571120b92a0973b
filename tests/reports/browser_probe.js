// Runs inside a report, works its controls, and tells the page around it what happened.
'use strict';

const probeErrors = [];
addEventListener('error', event => probeErrors.push(event.message));
addEventListener('securitypolicyviolation', event => probeErrors.push(event.blockedURI));

function probeSaving() {
  const links = [];
  document.addEventListener('click', event => {
    if (!event.target.download) return;
    event.preventDefault();
    links.push(event.target);
  });
  document.querySelectorAll('.chart button').forEach(button => button.click());
  const blank = Object.assign(document.createElement('canvas'), {width: 1800, height: 1120});
  const isDrawn = ({href}) =>
    href.startsWith('data:image/png') && href.length > 1.3 * blank.toDataURL().length;
  return new Set(links.filter(isDrawn).map(link => link.href)).size ===
    document.querySelectorAll('canvas').length;
}

function probeSlider() {
  const picture = () => document.querySelector('.stack img').src;
  const before = picture();
  const slider = document.querySelector('.clip input[type=range]');
  slider.value = 1;
  slider.dispatchEvent(new Event('input'));
  return picture() !== before;
}

function probeToggle() {
  const shown = () => document.querySelectorAll('.stack img').length;
  const before = shown();
  document.querySelector('input[name=missed]').click();
  return shown() === before - 1;
}

function probePage() {
  document.querySelectorAll('details').forEach(details => details.open = true);
  const text = selector => document.querySelector(selector).textContent;
  const {scrollWidth, clientWidth} = document.documentElement;
  return {
    errors: probeErrors,
    overflows: scrollWidth > clientWidth,
    markup_from_names: document.querySelectorAll('i').length,
    heading: text('#experiment-0 h2'),
    failure: text('#failures pre'),
    charts: [...new Set([...document.querySelectorAll('.chart b')].map(b => b.textContent))],
    all_charts_saved: probeSaving(),
    slider_changes_picture: probeSlider(),
    toggle_hides_layer: probeToggle(),
    command_end: text('.clip code').replace(/^stepbench replay \S+/, '').replace(/\/[\w-]+$/, ''),
  };
}

addEventListener('load', () => {
  try {
    parent.postMessage(probePage(), '*');
  } catch (error) {
    parent.postMessage({errors: [...probeErrors, error.stack]}, '*');
  }
});
