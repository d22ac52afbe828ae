import {
  type Block,
  type Cell,
  CHART_FONT_SIZE,
  CHART_WIDTH,
  type Chart,
  COLOURS,
  type Document,
  printable,
  rich,
  type Shape,
  type Table,
} from './model.ts';

const { ink, muted, rule, panel, good, bad, doubt } = COLOURS;

const STYLE = `
body { font: 14px/1.45 system-ui, "Segoe UI", "DejaVu Sans", sans-serif; color: ${ink}; background: #fff;
  max-width: 1040px; margin: 2rem auto; padding: 0 1.2rem; overflow-wrap: anywhere; print-color-adjust: exact }
h1 { font-size: 1.8rem; margin: 0.2rem 0 }
h2 { font-size: 1.2rem; margin: 2.2rem 0 0.6rem; padding-bottom: 0.2rem; border-bottom: 2px solid ${ink} }
h3 { font-size: 1.05rem; margin: 1.6rem 0 0.4rem } h4 { margin: 1.4rem 0 0.3rem }
h1, h2, h3, h4, figcaption { break-after: avoid }
p { margin: 0.4rem 0; color: ${muted} }
nav { margin: 1rem 0; display: flex; flex-wrap: wrap; gap: 0.2rem 1.1rem } a { color: ${COLOURS.line} }
.banner { display: flex; align-items: center; gap: 1.2rem; margin: 1rem 0; padding: 0.7rem 1.1rem;
  border-left: 6px solid; font-size: 1.05rem }
.banner b { font-size: 1.7rem; flex: none } .banner span { color: ${ink}; white-space: pre-line }
.scroll { overflow-x: auto; margin: 0.5rem 0 }
.scroll table { table-layout: fixed; min-width: 640px }
table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums }
th, td { text-align: left; vertical-align: top; padding: 0.3rem 0.5rem; border-bottom: 1px solid ${rule};
  white-space: pre-line }
th { background: ${panel} } tr, figure, .form { break-inside: avoid }
.form td { height: 3.2rem; vertical-align: middle; border: 1px solid ${rule} }
.listing td { padding: 0 0.5rem; border: 0 }
small { display: block; color: ${muted}; font-weight: 400 }
.bold { font-weight: 700 } .mono { font: 12px/1.7 ui-monospace, Consolas, monospace }
.PASS { color: ${good} } .FAIL { color: ${bad} } .ERROR { color: ${doubt} }
figure { margin: 1rem 0 } figcaption { font-weight: 700 }
svg { display: block; width: 100%; font-size: ${CHART_FONT_SIZE}px; stroke-linejoin: round }
@media print { body { margin: 0; font-size: 11px } nav { display: none } .page { break-before: page } }
`;

export const escapeHtml = (text: string): string =>
  printable(text).replace(/[&<>"']/g, (mark) => `&#${mark.codePointAt(0)};`);

/** One page that needs no other file and runs no script. `title` is text, and `body` is markup. */
export function htmlPage(title: string, body: string): string {
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${escapeHtml(title)}</title>
<style>${STYLE}</style>
</head>
<body>
${body}
</body>
</html>
`;
}

function cellHtml(cell: Cell, span: number): string {
  const { text, note, colour, face } = rich(cell);
  const attributes = (face ? ` class="${face}"` : '') + (colour ? ` style="color:${COLOURS[colour]}"` : '');
  return `<td${attributes}${span > 1 ? ` colspan="${span}"` : ''}>${escapeHtml(text)}${note ? `<small>${escapeHtml(note)}</small>` : ''}</td>`;
}

function tableHtml({ widths, headings, rows, form, listing }: Table): string {
  const total = widths.reduce((sum, width) => sum + width);
  const columns = widths.map((width) => `<col style="width:${((100 * width) / total).toFixed(1)}%">`).join('');
  const head = headings
    ? `<thead><tr>${headings.map((text) => `<th>${escapeHtml(text)}</th>`).join('')}</tr></thead>`
    : '';
  const rowHtml = (cells: readonly Cell[]) =>
    cells.map((cell, index) => cellHtml(cell, index === cells.length - 1 ? widths.length - index : 1)).join('');
  const body = rows.map((cells) => `<tr>${rowHtml(cells)}</tr>\n`).join('');
  return `<div class="scroll${form ? ' form' : ''}${listing ? ' listing' : ''}"><table>${columns}${head}\n${body}</table></div>`;
}

function shapeSvg(shape: Shape): string {
  if (shape.type === 'label') {
    const { x, y, anchor, colour, bold, text } = shape;
    const look = `text-anchor="${anchor}" fill="${COLOURS[colour]}"${bold ? ' class="bold"' : ''}`;
    return `<text x="${x}" y="${y}" ${look}>${escapeHtml(text)}</text>`;
  }
  const { d, fill, stroke, thin } = shape;
  const outline = stroke ? ` stroke="${COLOURS[stroke]}" stroke-width="${thin ? 0.7 : 1.4}"` : '';
  return `<path fill="${fill ? COLOURS[fill] : 'none'}"${outline} d="${d}"/>`;
}

function chartHtml({ title, height, shapes }: Chart): string {
  const name = escapeHtml(title);
  const svg = `<svg viewBox="0 0 ${CHART_WIDTH} ${height}" role="img" aria-label="${name}">`;
  return `<figure><figcaption>${name}</figcaption>${svg}\n${shapes.map(shapeSvg).join('\n')}\n</svg></figure>`;
}

export function blockHtml(block: Block, id?: string): string {
  switch (block.type) {
    case 'heading': {
      const attributes = (id ? ` id="${id}"` : '') + (block.newPage ? ' class="page"' : '');
      return `<h${block.level}${attributes}>${escapeHtml(block.text)}</h${block.level}>`;
    }
    case 'paragraph':
      return `<p>${escapeHtml(block.text)}</p>`;
    case 'banner': {
      const look = `color:${COLOURS[block.tone]};background:${COLOURS[`${block.tone}Tint`]}`;
      return `<div class="banner" style="${look}"><b>${escapeHtml(block.word)}</b> <span>${escapeHtml(block.text)}</span></div>`;
    }
    case 'table':
      return tableHtml(block);
    case 'chart':
      return chartHtml(block);
  }
}

export function documentHtml({ title, blocks }: Document): string {
  const parts = blocks.map((block, index) => blockHtml(block, `part-${index}`));
  const sections = blocks.flatMap((block, index) =>
    block.type === 'heading' && block.level === 2 ? [{ index, text: escapeHtml(block.text) }] : [],
  );
  const links = sections.map(({ index, text }) => `<a href="#part-${index}">${text}</a>`);
  parts.splice(sections[0]?.index ?? parts.length, 0, `<nav>${links.join('\n')}</nav>`);
  return htmlPage(title, parts.join('\n'));
}
