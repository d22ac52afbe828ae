name: further_level_signal
description: The ends of the transmitter's range, and what a failed one does to the speed and to a reset
include: [../include/field.yaml]

sequence:
  - set: level = 0
  - assert: { alarms: 0, for: 1s, label: 0 mm is in range }
  - set: level = 4400
  - assert: { drive_speed: 410, within: 35s, label: the integral has added 0.6 Hz }
  - set: level = -1
  - assert: { alarms: 0x2000, drive_speed: 500, within: 1s, for: 1s, label: under range the pump runs at full speed }
  - set: level = 4400
  - assert: { drive_speed: 404, from: 500, within: 1s, label: the controller then starts without its old integral }

  - assert: { alarms: 0x2000, within: 11min, label: the still level is a fault }
  - set: low_low_wet = OFF
  - assert: { running: 0, alarms: 0x2004, within: 1s, for: 2s, label: stopping the pump does not mend it }
  - set: { low_low_wet: ON, level: -1 }
  - wait: 500ms
  - { macro: send, with: { code: 1 } }
  - assert: { station: 6, within: 1s, label: without a level the lower switch alone allows the reset }

  - set: { mode: 2, level: 7000 }
  - assert: { alarms: 0x0001, drive_speed: 380, within: 1s, label: 7000 mm is in range and the speed rests at 38 Hz }
