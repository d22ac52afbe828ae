# yaml-language-server: $schema=../../schemas/requirements.schema.json
hazards:
  H-01: Somebody reaches into the cell while it moves
  H-02: The cell starts when nobody expects it
  H-03: The controller acts on a plant that it can no longer see
  H-04: The cell does not do what the operator believes it was told
  H-05: A faulty bottle reaches a customer

requirements:
  SR-01: { text: An open guard aborts the machine and drops its actuators within 200 ms, hazard: H-01 }
  SR-02: { text: "While the guard is open, neither a reset nor Clear has any effect", hazard: H-01 }
  SR-03: { text: Closing the guard restores neither torque nor production, hazard: [H-01, H-02] }
  SR-04: { text: A safety reset restores torque and leaves the machine Aborted, hazard: H-02 }
  SR-05: { text: "The machine powers up Aborted, and stays so until it is cleared", hazard: H-02 }
  SR-06: { text: A heartbeat that stands still for 10 scans aborts the machine, hazard: H-03 }
  SR-07: { text: A link fault drops every output for as long as it lasts, hazard: H-03 }
  SR-08: { text: "A link recovers by itself, and the machine stays Aborted", hazard: [H-02, H-03] }
  SR-09: { text: Actuators run only in Execute, hazard: [H-01, H-02] }
  SR-10: { text: The machine takes only the transitions of PackML, hazard: H-04 }
  SR-11: { text: "A refused command is shown as refused, and never acts later", hazard: [H-02, H-04] }
  SR-12: { text: "Abort outranks Stop, and acts even while the machine is stopping", hazard: H-04 }
  SR-13: { text: No faulty bottle leaves by the outfeed, hazard: H-05 }
  FR-01: An undisturbed shift reaches the OEE that the stations allow
  FR-02: An open guard costs availability, and a starved infeed performance
  FR-03: Hold and Suspend pause production, which then goes on
