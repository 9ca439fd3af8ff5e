/** Reads the format of `printf`. A mistake in it is no error: the text says so, as in `%!d(MISSING)`. */
import { checkSize, spend } from '../../base/limits.js';
import { codeOf, runeBytes, runesOf } from '../bytes.js';
import { type GoValue, integerOf, typeOf } from '../values.js';
import { format, joined } from './print.js';
import type { Spec } from './spec.js';

/** Go takes a larger width or precision for a mistake. */
const LARGEST_NUMBER = 1e6;

export function sprintf(text: string, args: readonly GoValue[]): string {
  return new Printf(text, args).run();
}

class Printf {
  private out = '';
  private at = 0;
  private nextArgument = 0;
  /** Whether any directive chose its argument, as `%[2]d` does. Arguments may then be left over. */
  private reordered = false;
  private badIndex = false;

  constructor(
    private readonly text: string,
    private readonly args: readonly GoValue[],
  ) {}

  run(): string {
    for (let percent = this.text.indexOf('%'); percent >= 0; percent = this.text.indexOf('%', this.at)) {
      this.out += this.text.slice(this.at, percent);
      this.at = percent + 1;
      const printed = this.print(this.spec());
      this.out += printed;
      spend(1);
      checkSize(this.out.length);
    }
    return this.out + this.text.slice(this.at) + this.extras();
  }

  private print(spec: Spec): string {
    if (spec.verb === '') return '%!(NOVERB)';
    if (spec.verb === '%') return '%';
    if (this.badIndex) return `%!${spec.verb}(BADINDEX)`;
    if (this.nextArgument >= this.args.length) return `%!${spec.verb}(MISSING)`;
    return format(this.args[this.nextArgument++], spec);
  }

  private extras(): string {
    const left = this.reordered ? [] : this.args.slice(this.nextArgument);
    const shown = (arg: GoValue): string => (arg === undefined ? '' : `${typeOf(arg)}=`) + format(arg);
    return left.length > 0 ? `%!(EXTRA ${joined(left, ', ', shown)})` : '';
  }

  private take(pattern: RegExp): string {
    pattern.lastIndex = this.at;
    const found = pattern.exec(this.text)?.[0] ?? '';
    this.at += found.length;
    return found;
  }

  private spec(): Spec {
    this.badIndex = false;
    const flags = this.take(/[-+# 0]*/y);
    let indexed = this.index();
    let width: number | undefined;
    let precision: number | undefined;
    if (this.take(/\*/y)) {
      width = this.numberArgument(-LARGEST_NUMBER, 'BADWIDTH');
      indexed = false;
    } else {
      width = this.number();
      this.badIndex ||= indexed && width !== undefined;
    }
    if (this.take(/\.(?!$)/y)) {
      this.badIndex ||= indexed;
      indexed = this.index();
      if (this.take(/\*/y)) {
        precision = this.numberArgument(0, 'BADPREC');
        indexed = false;
      } else precision = this.number() ?? 0;
    }
    if (!indexed) this.index();
    const verb = this.verb();
    const [plus, sharp, space, zero] = [...'+# 0'].map((flag) => flags.includes(flag));
    const minus = flags.includes('-') || (width ?? 0) < 0;
    const spec = { verb, width: width && Math.abs(width), precision, minus, space, zero };
    return verb === 'v' || verb === 'w' ? { ...spec, goSyntax: sharp } : { ...spec, plus, sharp };
  }

  private verb(): string {
    const [rune = ''] = runesOf(this.text.slice(this.at, this.at + 4));
    this.at += rune.length;
    return rune && runeBytes(codeOf(rune));
  }

  /** Go gives up on the rest of the format after a number that is far too long. */
  private number(): number | undefined {
    const digits = this.take(/\d*/y);
    if (isOverlong(digits)) this.at = this.text.length;
    return digits === '' || isOverlong(digits) ? undefined : Number(digits);
  }

  /** A width or a precision that `*` takes from the arguments. */
  private numberArgument(least: number, complaint: string): number | undefined {
    const number =
      this.nextArgument < this.args.length ? integerOf(this.args[this.nextArgument++]) : undefined;
    if (number !== undefined && number >= least && number <= LARGEST_NUMBER) return Number(number);
    this.out += `%!(${complaint})`;
    return undefined;
  }

  /** Reads `[2]`, and says whether it was there and well formed. */
  private index(): boolean {
    if (!this.take(/\[/y)) return false;
    this.reordered = true;
    spend(this.text.length >> 6);
    const inside = this.text.length - this.at < 2 ? '' : this.take(/[^\]]*\]/y);
    const digits = inside.slice(0, -1);
    const wellFormed = /^\d+$/.test(digits) && !isOverlong(digits);
    if (wellFormed && Number(digits) >= 1 && Number(digits) <= this.args.length) {
      this.nextArgument = Number(digits) - 1;
    } else this.badIndex = true;
    return wellFormed;
  }
}

function isOverlong(digits: string): boolean {
  return Number(digits.slice(0, -1)) > LARGEST_NUMBER;
}
