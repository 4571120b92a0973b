// The worst misses and false alarms: pictures under layers that can be switched, and a slider.
'use strict';

const CLIP_ORDER = ['Miss', 'False alarm', 'Typical success'];

const shellWord = text => /^[\w./:,+@%-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;

function replayCommand({sequence, detector}) {
  const words = ['replay', report.run_folder, sequence, '--detector', detector, '-o',
    `replay/${sequence}-${detector.replace(/[^\w-]/g, '_')}`];
  return `stepbench ${words.map(shellWord).join(' ')}`;
}

// `toggles` is the form that says which images to show.
function clipFigure(clip, toggles) {
  const stack = element('div', {className: 'stack'});
  const caption = element('p', {});
  const slider = element('input', {
    type: 'range', ariaLabel: 'Frame', max: clip.frames.length - 1, hidden: clip.frames.length < 2,
    value: Math.max(0, clip.frames.findIndex(frame => frame.index === clip.key_frame)),
  });
  const draw = () => {
    const frame = clip.frames[slider.value];
    const isOn = name => toggles.elements[name].checked;
    const names = [isOn('depth') ? 'depth' : 'colour',
                   ...report.layers.map(layer => layer.name).filter(isOn)];
    stack.replaceChildren(...names.filter(name => frame.files[name] in report.images)
      .map(name => element('img', {src: report.images[frame.files[name]], alt: name})));
    caption.textContent = `Frame ${frame.index}: ${frame.caption}.`;
  };
  slider.addEventListener('input', draw);
  toggles.addEventListener('change', draw);
  draw();

  const skipped = clip.kind === 'False alarm' ? [report.height_key] : [];
  const figure = element('figure', {className: 'clip'}, stack, slider, element('figcaption', {},
    caption, element('b', {}, `${clip.kind}: ${seriesName(clip, ...skipped)}`),
    element('p', {}, clip.reason), element('code', {}, replayCommand(clip))));
  stack.onclick = () => {
    figure.classList.toggle('large');
    figure.scrollIntoView({block: 'nearest'});
  };
  return figure;
}

function clipGallery(clips) {
  if (clips.length === 0) return null;
  const toggle = (name, checked, ...label) =>
    element('label', {}, element('input', {type: 'checkbox', name, checked}), ' ', label);
  const toggles = element('form', {className: 'legend toggles'},
    [...report.layers].reverse().map(({name, meaning, rgb}) =>
      toggle(name, true, swatch(`rgb(${rgb})`), meaning)),
    toggle('depth', false, 'depth image'));
  clips.sort((a, b) => CLIP_ORDER.indexOf(a.kind) - CLIP_ORDER.indexOf(b.kind) ||
    DETECTORS.indexOf(a.detector) - DETECTORS.indexOf(b.detector));
  return element('div', {}, toggles,
    element('div', {className: 'clips'}, clips.map(clip => clipFigure(clip, toggles))));
}
