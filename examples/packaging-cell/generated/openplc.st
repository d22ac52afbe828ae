(* Generated from node.yaml, packml.st and control/. Change the source, not this file. *)

(* The PackML state model: 17 states and 9 commands. Call it once a scan; it takes at most one transition in a call.
   It is plain IEC 61131-3 and needs no other file. From wago-sim, under the MIT licence. *)
FUNCTION_BLOCK PackMLStateMachine
  VAR_INPUT
    CntrlCmd : INT; (* 1 Reset, 2 Start, 3 Stop, 4 Hold, 5 Unhold, 6 Suspend, 7 Unsuspend, 8 Abort, 9 Clear *)
    StateComplete : BOOL; (* The present acting state has done its work. In Execute, that ends the job *)
    AbortCondition : BOOL; (* Aborts, and refuses Clear for as long as it is TRUE *)
    StopCondition : BOOL; (* Stops, and refuses Reset for as long as it is TRUE *)
  END_VAR
  VAR_IN_OUT
    CmdChangeRequest : BOOL; (* Set it to send CntrlCmd. Every call takes it back, so no command can fire later *)
  END_VAR
  VAR_OUTPUT
    StateCurrent : INT := 9; (* Aborted: a machine that nobody has reset is three commands away from running *)
    StateChanged : BOOL; (* This and the next two last for one call *)
    CmdAccepted : BOOL;
    CmdRefused : BOOL;
  END_VAR
  VAR CONSTANT
    CLEARING : INT := 1;
    STOPPED : INT := 2;
    STARTING : INT := 3;
    IDLE : INT := 4;
    SUSPENDED : INT := 5;
    EXECUTE : INT := 6;
    STOPPING : INT := 7;
    ABORTING : INT := 8;
    ABORTED : INT := 9;
    HOLDING : INT := 10;
    HELD : INT := 11;
    UNHOLDING : INT := 12;
    SUSPENDING : INT := 13;
    UNSUSPENDING : INT := 14;
    RESETTING : INT := 15;
    COMPLETING : INT := 16;
    COMPLETE : INT := 17;

    CMD_RESET : INT := 1;
    CMD_START : INT := 2;
    CMD_STOP : INT := 3;
    CMD_HOLD : INT := 4;
    CMD_UNHOLD : INT := 5;
    CMD_SUSPEND : INT := 6;
    CMD_UNSUSPEND : INT := 7;
    CMD_ABORT : INT := 8;
    CMD_CLEAR : INT := 9;
  END_VAR
  VAR
    state : INT;
    command : INT;
    canAbort : BOOL;
    canStop : BOOL;
  END_VAR

  state := StateCurrent;
  command := 0;
  IF CmdChangeRequest THEN
    command := CntrlCmd;
  END_IF;
  canAbort := state <> ABORTING AND state <> ABORTED;
  canStop := canAbort AND state <> CLEARING AND state <> STOPPING AND state <> STOPPED;

  (* Abort outranks Stop, Stop the other commands, and any of them the end of an acting state. *)
  CmdAccepted := TRUE;
  IF canAbort AND (AbortCondition OR command = CMD_ABORT) THEN
    StateCurrent := ABORTING;
    CmdAccepted := command = CMD_ABORT;
  ELSIF canStop AND (StopCondition OR command = CMD_STOP) THEN
    StateCurrent := STOPPING;
    CmdAccepted := command = CMD_STOP;
  ELSIF command = CMD_CLEAR AND state = ABORTED AND NOT AbortCondition THEN
    StateCurrent := CLEARING;
  ELSIF command = CMD_RESET AND (state = STOPPED OR state = COMPLETE) AND NOT StopCondition THEN
    StateCurrent := RESETTING;
  ELSIF command = CMD_START AND state = IDLE THEN
    StateCurrent := STARTING;
  ELSIF command = CMD_HOLD AND state = EXECUTE THEN
    StateCurrent := HOLDING;
  ELSIF command = CMD_UNHOLD AND state = HELD THEN
    StateCurrent := UNHOLDING;
  ELSIF command = CMD_SUSPEND AND state = EXECUTE THEN
    StateCurrent := SUSPENDING;
  ELSIF command = CMD_UNSUSPEND AND state = SUSPENDED THEN
    StateCurrent := UNSUSPENDING;
  ELSE
    CmdAccepted := FALSE;
    IF StateComplete THEN
      IF state = CLEARING OR state = STOPPING THEN
        StateCurrent := STOPPED;
      ELSIF state = STARTING OR state = UNHOLDING OR state = UNSUSPENDING THEN
        StateCurrent := EXECUTE;
      ELSIF state = EXECUTE THEN
        StateCurrent := COMPLETING;
      ELSIF state = ABORTING THEN
        StateCurrent := ABORTED;
      ELSIF state = HOLDING THEN
        StateCurrent := HELD;
      ELSIF state = SUSPENDING THEN
        StateCurrent := SUSPENDED;
      ELSIF state = RESETTING THEN
        StateCurrent := IDLE;
      ELSIF state = COMPLETING THEN
        StateCurrent := COMPLETE;
      END_IF;
    END_IF;
  END_IF;

  StateChanged := StateCurrent <> state;
  CmdRefused := CmdChangeRequest AND NOT CmdAccepted;
  CmdChangeRequest := FALSE;
END_FUNCTION_BLOCK

(* Finds a dead link by a heartbeat that has stopped: remote inputs keep their last values, and look healthy. *)
FUNCTION_BLOCK LinkWatchdog
  VAR_INPUT
    Heartbeat : INT;
    MostStalls : INT := 10; (* In scans *)
  END_VAR
  VAR_OUTPUT
    Fault : BOOL;
  END_VAR
  VAR
    last : INT;
    stalls : INT;
  END_VAR

  (* The count stops at the limit. Left to run, it would wrap after 32,768 scans and clear the fault. *)
  IF Heartbeat <> last THEN
    stalls := 0;
  ELSIF stalls < MostStalls THEN
    stalls := stalls + 1;
  END_IF;
  last := Heartbeat;
  Fault := stalls >= MostStalls;
END_FUNCTION_BLOCK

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

CONFIGURATION Config0
  VAR_GLOBAL
    at_filler AT %IX100.0 : BOOL;       (* DI0.0, DI_8 *)
    at_capper AT %IX100.1 : BOOL;       (* DI0.1, DI_8 *)
    at_qc AT %IX100.2 : BOOL;           (* DI0.2, DI_8 *)
    filler_busy AT %IX100.3 : BOOL;     (* DI0.3, DI_8 *)
    capper_busy AT %IX100.4 : BOOL;     (* DI0.4, DI_8 *)
    qc_fail AT %IX100.5 : BOOL;         (* DI0.5, DI_8 *)
    safety_ok AT %IX100.6 : BOOL;       (* DI0.6, DI_8 *)
    guard_closed AT %IX100.7 : BOOL;    (* DI0.7, DI_8 *)
    conveyor_run AT %QX100.0 : BOOL;    (* DO0.0, DO_8 *)
    filler_dose AT %QX100.1 : BOOL;     (* DO0.1, DO_8 *)
    capper_actuate AT %QX100.2 : BOOL;  (* DO0.2, DO_8 *)
    reject_eject AT %QX100.3 : BOOL;    (* DO0.3, DO_8 *)
    safety_reset AT %QX100.4 : BOOL;    (* DO0.4, DO_8 *)
    DO0_5 AT %QX100.5 : BOOL;           (* DO0.5, DO_8 *)
    DO0_6 AT %QX100.6 : BOOL;           (* DO0.6, DO_8 *)
    DO0_7 AT %QX100.7 : BOOL;           (* DO0.7, DO_8 *)
    produced AT %IW100 : INT;           (* AI0.0, AI_2 *)
    rejected AT %IW101 : INT;           (* AI0.1, AI_2 *)
    scan_count AT %IW102 : INT;         (* AI1.0, AI_2 *)
    AI1_1 AT %IW103 : INT;              (* AI1.1, AI_2 *)
  END_VAR
  RESOURCE Res0 ON PLC
    TASK Cyclic(INTERVAL := T#50ms, PRIORITY := 0);
    PROGRAM Cell WITH Cyclic : Main;
  END_RESOURCE
END_CONFIGURATION
