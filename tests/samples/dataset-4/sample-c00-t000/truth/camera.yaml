image_width: 96
image_height: 72
camera_name: stepbench
camera_matrix:
  rows: 3
  cols: 3
  data: [75, 0, 47.5, 0, 75, 35.5, 0, 0, 1]
distortion_model: plumb_bob
distortion_coefficients:
  rows: 1
  cols: 5
  data: [0, 0, 0, 0, 0]
rectification_matrix:
  rows: 3
  cols: 3
  data: [1, 0, 0, 0, 1, 0, 0, 0, 1]
projection_matrix:
  rows: 3
  cols: 4
  data: [75, 0, 47.5, 0, 0, 75, 35.5, 0, 0, 0, 1, 0]
