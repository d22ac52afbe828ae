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
