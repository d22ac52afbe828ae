const PATHS = {
  check: 'M3 8.5l3.2 3.2L13 4.5',
  close: 'M4 4l8 8M12 4l-8 8',
  alert: 'M8 2.2l6.3 11.3H1.7zM8 6.5v3.2M8 11.6v.1',
  dot: 'M8 6a2 2 0 100 4 2 2 0 000-4zM8 7.5v1',
  ring: 'M8 4a4 4 0 100 8 4 4 0 000-8z',
  lock: 'M3.5 7.5h9v6h-9zM5.5 7.5V5a2.5 2.5 0 015 0v2.5',
  pin: 'M6 2.5h4v5l2 2.5H4l2-2.5zM8 10v4',
  up: 'M8 13V3M4 7l4-4 4 4',
  down: 'M8 3v10M4 9l4 4 4-4',
  more: 'M2.5 5h5M11.5 5h2M9.5 3v4M2.5 11h2M8.5 11h5M6.5 9v4',
  grip: 'M6 4v.1M10 4v.1M6 8v.1M10 8v.1M6 12v.1M10 12v.1',
  plus: 'M8 3v10M3 8h10',
  edit: 'M3 13l.7-3L11 2.7 13.3 5 6 12.3z',
  trash: 'M3 4.5h10M6 4.5v-2h4v2M4.5 4.5l.5 9h6l.5-9',
  play: 'M5 3l8 5-8 5z',
  pause: 'M5.5 3v10M10.5 3v10',
  stop: 'M4 4h8v8H4z',
  download: 'M8 2.5v8M5 7.5l3 3 3-3M3 13.5h10',
  upload: 'M8 10.5v-8M5 5.5l3-3 3 3M3 13.5h10',
  search: 'M7 2.5a4.5 4.5 0 100 9 4.5 4.5 0 000-9zM10.3 10.3l3.2 3.2',
  theme: 'M8 2.5a5.5 5.5 0 100 11 5.5 5.5 0 000-11zM8 2.5v11M10 3.5v9M12 5v6',
  leave: 'M6.5 2.5H3v11h3.5M7 8h7M11 5l3 3-3 3',
  person: 'M8 2.5a2.5 2.5 0 100 5 2.5 2.5 0 000-5zM3 13.5c.5-5 9.5-5 10 0',
};

export type IconName = keyof typeof PATHS;

export const Icon = ({ name }: { name: IconName }) => (
  <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
    <path d={PATHS[name]} />
  </svg>
);
