name: further_service
description: Among pumps that are all due for service, the fewest hours decide again
include: [../include/field.yaml]

macros:
  chosen:
    params: [one, two, three, pump]
    steps:
      - set: low_low_wet = OFF
      - { macro: preset_hours, with: { one: $one, two: $two, three: $three } }
      - wait_until: { duty: 0, timeout: 1s, label: the station has stopped }
      - set: { low_low_wet: ON, level: 4100 }
      - wait: 500ms
      - { macro: send, with: { code: 1 } }
      - assert: { duty: $pump, within: 1s, label: "with $one, $two and $three h, pump $pump has the duty" }

sequence:
  - { macro: chosen, with: { one: 4100, two: 4200, three: 4300, pump: 1 } }
  # Pump 1 has now run for a moment, which weighs less than an hour.
  - { macro: chosen, with: { one: 4100, two: 4101, three: 4101, pump: 1 } }
  - { macro: chosen, with: { one: 4300, two: 4100, three: 4200, pump: 2 } }
  - { macro: chosen, with: { one: 4200, two: 4300, three: 4100, pump: 3 } }
