import { createRequire } from 'node:module';
import PDFDocument from 'pdfkit';
import { COLOURS, type Colour, printable } from './model.ts';

const fontFile = (name: string): string => createRequire(import.meta.url).resolve(`dejavu-fonts-ttf/ttf/${name}.ttf`);

/** Fonts go by their paths: under a second name, pdfkit would parse the file again at every use. */
const FONTS = {
  plain: fontFile('DejaVuSansCondensed'),
  bold: fontFile('DejaVuSansCondensed-Bold'),
  mono: fontFile('DejaVuSansMono'),
};

/** A4, in points. */
export const PAGE = { left: 45, width: 505, top: 45, bottom: 785, foot: 805 };

export interface TextStyle {
  readonly size: number;
  readonly face?: keyof typeof FONTS | undefined;
  readonly colour?: Colour | undefined;
}

/** Text that is known to fit its place. */
export interface Line extends TextStyle {
  readonly text: string;
}

const leading = ({ size }: TextStyle): number => size * 1.35;
export const heightOf = (lines: readonly Line[]): number => lines.reduce((sum, line) => sum + leading(line), 0);

/** Pages that fill from the top. Lines are broken here, so that a table knows its rows' heights before it draws. */
export class Sheet {
  readonly pdf: PDFKit.PDFDocument;
  y = PAGE.top;

  constructor(title: string) {
    const info = { Title: printable(title), Creator: 'wago-sim' };
    this.pdf = new PDFDocument({ size: 'A4', margin: 0, bufferPages: true, font: FONTS.plain, info, lang: 'en' });
  }

  newPage(): void {
    if (this.y === PAGE.top) return;
    this.pdf.addPage();
    this.y = PAGE.top;
  }

  fits(height: number): boolean {
    return this.y + height <= PAGE.bottom;
  }

  need(height: number): void {
    if (!this.fits(height)) this.newPage();
  }

  widthOf(text: string, { size, face = 'plain' }: TextStyle): number {
    return this.pdf.font(FONTS[face]).fontSize(size).widthOfString(text);
  }

  /** Breaks at spaces; a word that is too long, after a separator; failing that, anywhere. */
  wrap(text: string, width: number, style: TextStyle): Line[] {
    const fits = (part: string) => this.widthOf(part.trimEnd(), style) <= width;
    const split = (pattern: RegExp) => (part: string) => (fits(part) ? [part] : part.split(pattern));
    return printable(text)
      .split('\n')
      .flatMap((paragraph) => {
        const lines = [''];
        const pieces = [paragraph]
          .flatMap(split(/(?<= )/))
          .flatMap(split(/(?<=[_/.-])/))
          .flatMap(split(/(?=\P{M})/u));
        for (const piece of pieces) {
          if (lines.at(-1) === '' || fits(lines.at(-1) + piece)) lines[lines.length - 1] += piece;
          else lines.push(piece);
        }
        return lines.map((line) => ({ ...style, text: line.trimEnd() }));
      });
  }

  write(lines: readonly Line[], x: number, top: number): void {
    let y = top;
    for (const line of lines) {
      const { text, size, face = 'plain', colour = 'ink' } = line;
      if (text)
        this.pdf.font(FONTS[face]).fontSize(size).fillColor(COLOURS[colour]).text(text, x, y, { lineBreak: false });
      y += leading(line);
    }
  }

  /** Writes lines at the left margin, over as many pages as they take. */
  flow(lines: readonly Line[]): void {
    for (const line of lines) {
      this.need(leading(line));
      this.write([line], PAGE.left, this.y);
      this.y += leading(line);
    }
  }

  shade(height: number, colour: Colour, width: number = PAGE.width): void {
    this.pdf.rect(PAGE.left, this.y, width, height).fill(COLOURS[colour]);
  }

  rule(y: number, colour: Colour = 'rule', weight = 0.5): void {
    this.pdf.moveTo(PAGE.left, y).lineTo(PAGE.left + PAGE.width, y);
    this.pdf.lineWidth(weight).stroke(COLOURS[colour]);
  }
}
