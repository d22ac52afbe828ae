# yaml-language-server: $schema=../../../schemas/scenario.schema.json
name: baseline
description: An undisturbed shift
include: ../shift.yaml

sequence:
  - at: 29.95s
    assert: { produced: 125, rejected: 20, label: 125 good bottles, requirement: FR-01 }
  - assert: { oee.oee: 62.5, oee.availability: 98.5, label: "OEE is 62.5 %", requirement: FR-01 }
