# yaml-language-server: $schema=../../../schemas/scenario.schema.json
name: safety_chain
description: After the guard has been open, nothing restarts the cell but a reset, Clear, Reset and Start
include: ../cell.yaml

sequence:
  - assert: { state: Aborted, within: 200ms, for: 2s, label: it powers up Aborted, requirement: SR-05 }
  - macro: start
  - { wait_until: { filler_dose: RISING }, timeout: 1s, label: a bottle is being filled }

  - set: guard_open = ON
  - assert:
      {
        state: Aborting..Aborted,
        filler_dose: OFF,
        conveyor_run: OFF,
        capper_actuate: OFF,
        reject_eject: OFF,
        within: 200ms,
        label: the guard aborts and drops the actuators,
        requirement: SR-01,
      }
  - assert: { state: Aborted, stop_reason: 1, alarm_count: 2, within: 300ms, label: the guard is given as the reason }
  - { pulse: reset_button, for: 300ms }
  - { macro: send, with: { name: Clear } }
  - assert: { state: Aborted, torque: OFF, for: 1s, label: it cannot be restarted while open, requirement: SR-02 }

  - set: guard_open = OFF
  - wait: 200ms
  - { macro: send, with: { name: Clear } }
  - assert: { state: Aborted, torque: OFF, for: 2s, label: closing it restores nothing, requirement: SR-03 }
  - { pulse: reset_button, for: 300ms }
  - assert: { torque: ON, from: OFF, within: 300ms, label: the reset restores torque, requirement: SR-04 }
  - assert: { state: Aborted, for: 2s, label: the reset starts nothing, requirement: SR-04 }

  - macro: start
  - assert: { produced: RISING, stop_reason: 0, within: 2s, label: a deliberate restart produces again }
