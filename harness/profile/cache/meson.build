cache_sources = files(
  'hierarchy.c',
  'lru.c',
  'predictor.c',
  'reuse.c',
  'sharing.c',
  'simulation.c',
  'sums.c',
  'tally.c',
)
