# yaml-language-server: $schema=../../../schemas/scenario.schema.json
name: commands
description: Hold, Suspend, Stop and Abort, and commands that the state refuses
include: ../cell.yaml

macros:
  pause:
    params: [with, in, resume]
    steps:
      - { macro: send, with: { name: $with } }
      - assert: { state: $in, within: 500ms, for: 1s, label: "${with} leads to ${in}", requirement: FR-03 }
      - { macro: send, with: { name: $resume } }
      - assert: { produced: RISING, within: 2s, label: "${resume} produces again", requirement: FR-03 }

sequence:
  - macro: start
  - { macro: pause, with: { with: Hold, in: Held, resume: Unhold } }
  - { macro: pause, with: { with: Suspend, in: Suspended, resume: Unsuspend } }

  - { macro: send, with: { name: Reset } }
  - assert:
      {
        command_refused: ON,
        command_request: OFF,
        state: Execute,
        within: 300ms,
        label: Reset is refused in Execute,
        requirement: SR-11,
      }
  - { macro: send, with: { name: Stop } }
  - assert:
      { state: Stopped, within: 500ms, for: 2s, label: the refused Reset does not follow Stop, requirement: SR-11 }

  - { macro: send, with: { name: Reset } }
  - { wait_until: { state: Idle }, timeout: 1s, label: Reset is accepted in Stopped }
  - { macro: send, with: { name: Stop } }
  - { wait_until: { state: Stopping }, timeout: 1s, label: it is stopping }
  - { macro: send, with: { name: Abort } }
  - assert: { state: Aborted, within: 500ms, label: Abort overtakes Stop, requirement: SR-12 }
  - { macro: send, with: { name: Stop } }
  - assert:
      {
        state: Aborted,
        command_refused: ON,
        within: 300ms,
        for: 1s,
        label: Stop does not undo Abort,
        requirement: SR-12,
      }
