# yaml-language-server: $schema=../../../schemas/scenario.schema.json
name: interlock
description: Radiating stops within 200 ms of losing the interlock, and does not start again by itself
include: ../plant.yaml

sequence:
  - macro: start
  - wait: 2s
  - set: interlock_ok = OFF
  - mark: opened
  - assert: { radiating: OFF, from: ON, within: 200ms, since: opened, label: radiating stops within 200 ms }
  - assert: { radiate: OFF, alarm: ON, label: the controller stopped it and raises the alarm }

  - wait: 1s
  - set: interlock_ok = ON
  - assert: { radiating: OFF, for: 10s, label: it waits for the start button }
  - macro: start
