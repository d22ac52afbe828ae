# yaml-language-server: $schema=../../../schemas/scenario.schema.json
name: guard_interruption
description: The guard is open from scan 200 to scan 260
include: ../shift.yaml

sequence:
  - { at: 9.95s, set: guard_open = ON }
  - assert: { state: Aborted, from: Execute, within: 300ms, label: the guard aborts the machine, requirement: SR-01 }
  - { at: 12.95s, set: guard_open = OFF }
  - at: 29.95s
    assert: { produced: 110, rejected: 18, label: 110 good bottles, requirement: FR-02 }
  - assert: { oee.oee: 55, oee.availability: 86.8 +- 0.05, label: "OEE is 55.0 %", requirement: FR-02 }
