name: further_staging
description: The start levels are exact, any pump waits its 30 s, and only a running pump keeps its place
include: [../include/field.yaml]

setup:
  - { macro: preset_hours, with: { one: 200, two: 100, three: 0 } }
  - { macro: send, with: { code: 3, pump: 2 } }

sequence:
  - set: level = 4499
  - assert: { drive3: ON, from: OFF, within: 1s, label: pump 3 leads }
  - mark: first
  - assert: { state1: 1, for: 1s, label: one is enough just under the second start level }
  - set: level = 4500
  - assert: { state1: 2, within: 1s, for: 1s, label: at that level pump 1 waits its turn }
  - { macro: send, with: { code: 4, pump: 2 } }
  - assert: { state2: 2, state1: 1, within: 1s, label: a better pump takes the place of one that only waits }
  - assert: { drive2: RISING, since: first, not_before: 29.7s, within: 30.6s, label: it starts 30 s after pump 3 }
  - mark: second
  - set: level = 4999
  - assert: { state1: 1, for: 1s, label: two are enough just under the third start level }
  - set: level = 5000
  - assert: { drive1: RISING, since: second, not_before: 29.7s, within: 30.6s, label: at that level pump 1 follows }

  # Pump 1 has most hours, but it runs, and pump 2 does not.
  - set: level = 4100
  - assert: { state1: 4, state2: 4, within: 1s, label: the two that are not needed finish their shortest run }
  - { macro: send, with: { code: 3, pump: 2 } }
  - { macro: send, with: { code: 4, pump: 2 } }
  - set: level = 4500
  - assert: { state1: 3, state2: 5, within: 1s, label: a pump that still runs is taken back first }

  - set: low_low_wet = OFF
  - assert: { running: 0, duty: 0, within: 1s, for: 1s, label: in a dry well no pump has the duty }
