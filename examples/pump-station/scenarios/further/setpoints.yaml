name: further_setpoints
description: Each setpoint is taken up to its limits, and refused with an alarm beyond them
include: [../include/field.yaml]

inputs:
  level_setpoint: { type: plc, at: "%MW3", unit: mm }
  start_second: { type: plc, at: "%MW5", unit: mm }
  start_third: { type: plc, at: "%MW6", unit: mm }
  stop_all: { type: plc, at: "%MW7", unit: mm }
  high_alarm: { type: plc, at: "%MW8", unit: mm }
  service_hours: { type: plc, at: "%MW10", unit: h }

macros:
  limit:
    params: [register, taken, refused]
    steps:
      - set: $register = $taken
      - assert: { alarms: 0, for: 300ms, label: "$register takes $taken" }
      - set: $register = $refused
      - assert: { alarms: 0x8000, within: 1s, label: "$register refuses $refused" }
      - set: $register = $taken
      - { macro: send, with: { code: 6 } }

sequence:
  # An empty well is under every limit, so no other alarm comes.
  - set: level = 0
  - { macro: limit, with: { register: mode, taken: 1, refused: 3 } }
  - { macro: limit, with: { register: service_hours, taken: 1, refused: 0 } }
  - { macro: limit, with: { register: min_speed, taken: 50, refused: 50.1 } }

  # A level lies above the floor and under the weir.
  - { macro: limit, with: { register: level_setpoint, taken: 1, refused: 0 } }
  - { macro: limit, with: { register: level_setpoint, taken: 5999, refused: 6000 } }
  - { macro: limit, with: { register: high_alarm, taken: 1, refused: 0 } }
  - { macro: limit, with: { register: high_alarm, taken: 5999, refused: 6000 } }
  - { macro: limit, with: { register: stop_all, taken: 1, refused: 0 } }

  # The stop level lies under the first start level, and no start level under the one before it.
  - { macro: limit, with: { register: stop_all, taken: 3999, refused: 4000 } }
  - { macro: limit, with: { register: start_second, taken: 4000, refused: 3999 } }
  - { macro: limit, with: { register: start_third, taken: 4000, refused: 3999 } }
