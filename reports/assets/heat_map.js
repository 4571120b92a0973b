// A share for each pair of values of two axes: {x, y, cells}, where a cell is {x, y, estimate}.
'use strict';

function cellScale(title, values) {
  return {
    type: 'linear', min: -0.5, max: values.length - 0.5, title: axisTitle(title),
    grid: {display: false, drawBorder: false},
    afterBuildTicks: scale => scale.ticks = values.map((_, value) => ({value})),
    ticks: {maxRotation: 0, callback: index => String(values[index])},
  };
}

const cellPainter = {
  id: 'cells',
  afterDatasetsDraw({ctx, data, scales: {x, y}}) {
    const width = x.getPixelForValue(1) - x.getPixelForValue(0);
    const height = y.getPixelForValue(0) - y.getPixelForValue(1);
    ctx.save();
    Object.assign(ctx, {textAlign: 'center', textBaseline: 'middle', font: '12px system-ui'});
    for (const cell of data.datasets[0].data) {
      const [across, down] = [x.getPixelForValue(cell.x), y.getPixelForValue(cell.y)];
      ctx.fillStyle = `hsl(202, 80%, ${95 - 67 * cell.estimate.value}%)`;
      ctx.fillRect(across - width / 2 + 1, down - height / 2 + 1, width - 2, height - 2);
      ctx.fillStyle = cell.estimate.value > 0.7 ? '#fff' : INK;
      if (width > 20 && height > 12) ctx.fillText(wholePercent(cell.estimate.value), across, down);
    }
    ctx.restore();
  },
};

function heatMapConfig({x, y, cells}) {
  const [columns, lines] = ['x', 'y'].map(part => distinct(cells.map(cell => cell[part]))
    .sort((a, b) => typeof a === 'number' ? a - b : 0));
  const data = cells.map(cell => ({...cell, x: columns.indexOf(cell.x), y: lines.indexOf(cell.y)}));
  const label = ({raw}) => pointText(`${columns[raw.x]}, ${lines[raw.y]}`, raw.estimate, PERCENT);
  return {
    type: 'scatter',
    data: {datasets: [{data, pointRadius: 0, pointHoverRadius: 0}]},
    plugins: [cellPainter],
    options: {
      interaction: {mode: 'nearest', intersect: false},
      scales: {x: cellScale(x.title, columns), y: cellScale(y.title, lines)},
      plugins: {tooltip: {displayColors: false, callbacks: {label}}},
    },
  };
}
