(* Brings the radar up stage by stage, and takes it off the air when the interlock opens. *)

(* Pulses one of two commands until the feedback agrees with what is wanted. *)
FUNCTION_BLOCK Switch
VAR_INPUT
  wanted, actual : BOOL;
END_VAR
VAR_OUTPUT
  turnOn, turnOff : BOOL;
END_VAR
VAR
  retry : TON;
  before : BOOL;
END_VAR
retry(IN := wanted <> actual AND NOT retry.Q, PT := T#1s);
turnOn := wanted AND (NOT before OR retry.Q);
turnOff := NOT wanted AND (before OR retry.Q);
before := wanted;
END_FUNCTION_BLOCK

PROGRAM Main
VAR
  (* From `wago-sim map node.yaml --format st` *)
  interlockOk AT %IX0.0 : BOOL;
  txPowered AT %IX0.1 : BOOL;
  txWarm AT %IX0.2 : BOOL;
  radiating AT %IX0.3 : BOOL;
  antennaTurning AT %IX2.4 : BOOL;
  rfePowered AT %IX5.0 : BOOL;
  radarPowered AT %IX5.7 : BOOL;
  startButton AT %IX6.0 : BOOL;
  stopButton AT %IX6.1 : BOOL;
  highVoltage AT %IW0 : UINT;
  antennaSpeed AT %IW8 : UINT;
  txOn AT %QX0.0 : BOOL;
  txOff AT %QX0.1 : BOOL;
  radiateOn AT %QX0.2 : BOOL;
  radiateOff AT %QX0.3 : BOOL;
  antennaRun AT %QX1.0 : BOOL;
  rfeOn AT %QX2.0 : BOOL;
  rfeOff AT %QX2.1 : BOOL;
  radarOn AT %QX3.0 : BOOL;
  radarOff AT %QX3.1 : BOOL;
  alarm AT %QX3.2 : BOOL;
  hvDemand AT %QW0 : INT;
  speedDemand AT %QW4 : INT;
END_VAR
VAR
  startEdge : R_TRIG;
  power, receiver, transmitter, beam : Switch;
  running, ready : BOOL;
END_VAR

startEdge(CLK := startButton);
IF startEdge.Q AND interlockOk THEN
  running := TRUE;
  alarm := FALSE;
END_IF;
IF stopButton THEN running := FALSE; END_IF;
IF running AND NOT interlockOk THEN alarm := TRUE; END_IF;

power(wanted := running, actual := radarPowered, turnOn => radarOn, turnOff => radarOff);
receiver(wanted := running AND radarPowered, actual := rfePowered, turnOn => rfeOn, turnOff => rfeOff);
transmitter(wanted := running AND rfePowered, actual := txPowered, turnOn => txOn, turnOff => txOff);

(* Outputs span 0 to 4095, and inputs 0 to 65535. *)
antennaRun := running AND radarPowered;
speedDemand := SEL(antennaRun, 0, 2730); (* 8 of 12 rpm *)
hvDemand := SEL(txWarm AND NOT alarm, 0, 3276); (* 24 of 30 kV *)
ready := antennaTurning AND antennaSpeed > 38000 AND highVoltage > 25000;

beam(wanted := running AND ready AND NOT alarm, actual := radiating, turnOn => radiateOn, turnOff => radiateOff);
END_PROGRAM
