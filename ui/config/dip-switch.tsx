const POLES = [0, 1, 2, 3, 4, 5, 6, 7];

interface DipSwitchProps {
  value: number;
  locked: boolean;
  onFlip(weight: number): void;
}

/** Pole 1 is the lowest bit. */
export const DipSwitch = ({ value, locked, onFlip }: DipSwitchProps) => (
  <fieldset class="dip" aria-label="DIP switch" disabled={locked}>
    <span class="dip-on">ON</span>
    {POLES.map((bit) => (
      <button
        key={bit}
        type="button"
        role="switch"
        class="pole"
        aria-label={`DIP ${bit + 1}`}
        aria-checked={(value & (1 << bit)) !== 0}
        onClick={() => onFlip(1 << bit)}
      >
        <span class="pole-slot" />
        {bit + 1}
        <small>{1 << bit}</small>
      </button>
    ))}
  </fieldset>
);
