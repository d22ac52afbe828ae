# yaml-language-server: $schema=../../../schemas/scenario.schema.json
name: start_and_stop
description: Each stage is switched by a pulse, and stays as it is between pulses
include: ../plant.yaml

sequence:
  - macro: start
  - assert: { radar: ON, rfe: ON, tx: ON, radiate: ON, for: 5s, label: every stage stays on }
  - assert: { radar_on: OFF, rfe_on: OFF, tx_on: OFF, radiate_on: OFF, label: no command is left standing }
  - assert: { high_voltage: 24 +- 0.1, antenna_speed: 8 +- 0.1, label: it runs at its set points }

  - { pulse: stop_button, for: 200ms }
  - assert:
      { radar: OFF, rfe: OFF, tx: OFF, radiate: OFF, within: 200ms, for: 2s, label: stop switches every stage off }
