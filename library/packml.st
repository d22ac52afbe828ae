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
