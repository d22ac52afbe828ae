# yaml-language-server: $schema=../../../schemas/scenario.schema.json
name: starved_infeed
description: No bottle arrives from scan 200 to scan 350
include: ../shift.yaml

sequence:
  - { at: 9.95s, set: starved = ON }
  - { at: 17.45s, set: starved = OFF }
  - at: 29.95s
    assert: { produced: 93, rejected: 15, label: 93 good bottles, requirement: FR-02 }
  - assert: { oee.oee: 46.5, oee.performance: 54.8 +- 0.05, label: "OEE is 46.5 %", requirement: FR-02 }
