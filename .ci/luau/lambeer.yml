# The globals that the server adds. The type checker knows what is in them.
base: luau
globals:
  lambeer:
    any: true
  game:
    any: true
  test:
    any: true
  expect:
    any: true
