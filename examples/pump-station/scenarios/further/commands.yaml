name: further_commands
description: A command that does not exist gets no echo, and any one pump keeps the station out of fault
include: [../include/field.yaml]

macros:
  ignored:
    params: [code, pump]
    steps:
      - set: { command_pump: $pump, command: $code }
      - assert: { echo: 0, for: 500ms, label: "command $code for pump $pump gets no echo" }
      - set: command = 0
      - wait: 300ms
  enough:
    params: [pump]
    steps:
      - { macro: send, with: { code: 4, pump: $pump } }
      - assert: { station: 1, within: 500ms, label: "pump $pump alone is enough" }
      - { macro: send, with: { code: 3, pump: $pump } }
      - assert: { station: 6, within: 500ms, label: "without pump $pump none is left" }

sequence:
  - { macro: ignored, with: { code: 7, pump: 1 } }
  - { macro: ignored, with: { code: -1, pump: 1 } }
  - { macro: ignored, with: { code: 2, pump: 0 } }

  - { macro: send, with: { code: 3, pump: 1 } }
  - { macro: send, with: { code: 3, pump: 2 } }
  - { macro: send, with: { code: 3, pump: 3 } }
  - { macro: enough, with: { pump: 1 } }
  - { macro: enough, with: { pump: 2 } }
  - { macro: enough, with: { pump: 3 } }
