cam0:
  camera_model: pinhole
  intrinsics: [400, 401, 322, 238]
  distortion_model: equidistant
  distortion_coeffs: [0.01, 0.002, 0, 0]
  resolution: [640, 480]
