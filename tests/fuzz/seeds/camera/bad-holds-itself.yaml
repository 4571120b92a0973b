a: &a
  b: *a
