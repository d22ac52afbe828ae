import { render } from 'preact';

render(<h1>wago-sim</h1>, document.getElementById('app')!);
