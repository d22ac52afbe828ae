# yaml-language-server: $schema=../../../schemas/scenario.schema.json
name: dead_heartbeat
description: The link fault outlasts 100,000 dead scans, which would wrap a 16-bit count of them
include: ../cell.yaml

sequence:
  - macro: start
  - wait: 1s
  - fault: { type: stuck, signal: scan_count }
  - assert: { state: Aborted, within: 1s, label: a stuck heartbeat aborts, requirement: SR-06 }
  - set: reset_button = ON
  - { macro: send, with: { name: Clear } }
  - assert:
      {
        link_fault: ON,
        state: Aborted,
        conveyor_run: OFF,
        filler_dose: OFF,
        capper_actuate: OFF,
        reject_eject: OFF,
        safety_reset: OFF,
        for: 5000s,
        label: "the fault holds for 100,000 scans",
        requirement: SR-07,
      }
