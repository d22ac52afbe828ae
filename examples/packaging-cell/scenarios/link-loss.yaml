# yaml-language-server: $schema=../../../schemas/scenario.schema.json
name: link_loss
description: The cable to the I/O is pulled, and put back
include: ../cell.yaml

sequence:
  - macro: start
  - wait: 1s
  - disarm: nothing moves outside Execute # no word of the PLC's can reach the actuators now
  - fault: cable
  - mark: cut
  - assert:
      {
        link_fault: ON,
        state: Aborting..Aborted,
        not_before: 400ms,
        within: 700ms,
        label: 10 scans without a heartbeat abort,
        requirement: SR-06,
      }
  - assert:
      {
        device.watchdog: 2,
        conveyor_run: OFF,
        filler_dose: OFF,
        capper_actuate: OFF,
        reject_eject: OFF,
        link: any,
        since: cut,
        within: 1.1s,
        for: 3s,
        label: "the node's watchdog drops the outputs",
        requirement: SR-07,
      }
  - assert: { state: Aborted, stop_reason: 2, label: the link is given as the reason }

  - clear_fault: cable
  - assert: { link_fault: OFF, from: ON, within: 2s, label: the link recovers by itself, requirement: SR-08 }
  - arm: nothing moves outside Execute
  - assert:
      {
        state: Aborted,
        conveyor_run: OFF,
        filler_dose: OFF,
        capper_actuate: OFF,
        for: 5s,
        label: the machine does not,
        requirement: SR-08,
      }
  - macro: start
