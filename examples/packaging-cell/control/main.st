(* Fills, caps and inspects bottles under a PackML state machine. *)
PROGRAM Main
  VAR_EXTERNAL
    filler_busy : BOOL;
    capper_busy : BOOL;
    qc_fail : BOOL;
    safety_ok : BOOL;
    guard_closed : BOOL;
    scan_count : INT;
    conveyor_run : BOOL;
    filler_dose : BOOL;
    capper_actuate : BOOL;
    reject_eject : BOOL;
    safety_reset : BOOL;
  END_VAR
  VAR (* What the operator's panel writes and reads *)
    command AT %MW0 : INT;
    commandRequest AT %QX0.0 : BOOL;
    resetButton AT %QX0.1 : BOOL;
    linkFault AT %QX0.2 : BOOL;
    commandRefused AT %QX0.3 : BOOL;
    state AT %QW0 : INT;
    stopReason AT %QW1 : INT;
    alarmCount AT %QW2 : INT;
  END_VAR
  VAR CONSTANT
    EXECUTE : INT := 6;
    STOPPING : INT := 7;
    ABORTING : INT := 8;
    RESETTING : INT := 15;
    ACTING_SCANS : INT := 2;

    BY_GUARD : INT := 1;
    BY_LINK : INT := 2;
    BY_SAFETY_CHAIN : INT := 3;
    BY_OPERATOR : INT := 4;
  END_VAR
  VAR
    machine : PackMLStateMachine;
    link : LinkWatchdog;
    scansInState : INT;
    requested : BOOL;
    running : BOOL;
  END_VAR

  link(Heartbeat := scan_count);
  linkFault := link.Fault;

  (* Execute never completes: the cell has no batch size. Wait states ignore StateComplete. *)
  requested := commandRequest;
  machine(
    CntrlCmd := command,
    CmdChangeRequest := commandRequest,
    AbortCondition := linkFault OR NOT guard_closed OR NOT safety_ok,
    StateComplete := state <> EXECUTE AND scansInState >= ACTING_SCANS
  );
  state := machine.StateCurrent;
  IF requested THEN
    commandRefused := machine.CmdRefused;
  END_IF;
  IF machine.StateChanged THEN
    scansInState := 1;
  ELSIF scansInState < ACTING_SCANS THEN
    scansInState := scansInState + 1;
  END_IF;

  (* The first cause stands until the machine is reset. *)
  IF state = RESETTING THEN
    stopReason := 0;
  ELSIF stopReason = 0 AND (state = ABORTING OR state = STOPPING) THEN
    IF linkFault THEN
      stopReason := BY_LINK;
    ELSIF NOT guard_closed THEN
      stopReason := BY_GUARD;
    ELSIF NOT safety_ok THEN
      stopReason := BY_SAFETY_CHAIN;
    ELSE
      stopReason := BY_OPERATOR;
    END_IF;
  END_IF;
  alarmCount := BOOL_TO_INT(linkFault) + BOOL_TO_INT(NOT guard_closed) + BOOL_TO_INT(NOT safety_ok);

  running := state = EXECUTE AND safety_ok;
  conveyor_run := running AND NOT filler_busy AND NOT capper_busy;
  filler_dose := running AND filler_busy;
  capper_actuate := running AND capper_busy;
  reject_eject := running AND qc_fail;

  (* The program only passes the request on. Torque is the safety chain's to give. *)
  safety_reset := resetButton AND NOT linkFault;
END_PROGRAM
