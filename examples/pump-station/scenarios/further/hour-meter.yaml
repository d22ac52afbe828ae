name: further_hour_meter
description: The meter counts whole hours to the scan, starts afresh at a service, and stops at the top of its register
include: [../include/field.yaml]

setup:
  - { macro: preset_hours, with: { one: 7, two: 32766, three: 32767 } }

invariants:
  - { name: a level that moves is not taken for frozen, require: { alarms: 0 } }

sequence:
  - set: level = 5100
  - { sin: level, amplitude: 20, period: 1min }
  - wait_until: { running: 3, timeout: 62s, label: three pumps run }
  - set: { command_pump: 1, command: 5 }
  - assert: { hours1: 0, from: 7, within: 1s, label: a service clears the meter }
  - assert: { hours1: 1, not_before: 1h, within: 1h, label: the first hour is counted from the service }
  - assert: { hours1: 2, not_before: 1h, within: 1h, label: the second takes as long }
  - assert: { hours2: 32767, hours3: 32767, label: a full meter does not wrap }
