import { Fault } from '../../../base/fault.js';
import { type Extent, Lines } from '../../../base/lines.js';
import { loadDocument } from '../../../config/document.js';
import { checkShape, type Shape } from '../../../config/shape.js';
import { Dict } from '../../../semantics/values/dict.js';
import type { Value } from '../../../semantics/values/object.js';
import { Positions } from '../positions.js';
import type { TestSpan } from '../report.js';

type Container = Dict | Value[];

/** A test file as YAML. Every failure is a `bad_request` Fault at its line. */
export class TestDocument {
  readonly value: Value;
  private readonly lines: Lines;
  private readonly positions: Positions;

  /** `path` is from the project's folder. */
  constructor(
    readonly path: string,
    source: Uint8Array | string,
  ) {
    const text = loadDocument(source, path, (decoded) => decoded) as string;
    this.lines = new Lines(text);
    try {
      this.positions = new Positions(text);
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
      const start = error.offset ?? 0;
      throw this.fault(error.message, this.spanOf({ start, end: start }));
    }
    this.value = this.positions.value;
  }

  /** Where a mapping's key or a list's item stands. With no such entry, the file's start. */
  at(container?: Container, key: Value = null): TestSpan {
    return this.spanOf((container && this.positions.of(container, key)?.key) ?? { start: 0, end: 0 });
  }

  fault(detail: string, at: TestSpan, suggestions: Fault['suggestions'] = []): Fault {
    const { path: file, line, column, end_line: endLine, end_column: endColumn } = at;
    const place = {
      file,
      line,
      column,
      ...(endLine === line && { endLine, endColumn }),
      source: this.lines.text,
    };
    return new Fault('bad_request', detail, { place, suggestions });
  }

  /** Runs `work`, whose refusal is about what stands `at`. */
  about<T>(at: TestSpan, work: () => T): T {
    try {
      return work();
    } catch (error) {
      throw this.placed(error, at);
    }
  }

  placed(error: unknown, at: TestSpan): unknown {
    const isOurs = error instanceof Fault && ['bad_request', 'not_found'].includes(error.code);
    return isOurs ? this.fault(error.message, at, error.suggestions) : error;
  }

  /** Fails at the innermost part of `value` that does not fit. `at` is where `value` stands. */
  check(shape: Shape, value: Value, at: TestSpan, name = ''): void {
    if (fits(shape, value)) return;
    const choices = shape.anyOf ?? [shape];
    const [list, mapping] = (['array', 'object'] as const).map((type) =>
      choices.find((one) => one.type === type),
    );
    if (Array.isArray(value) && list?.items) {
      for (const [index, item] of value.entries())
        this.check(list.items, item, this.at(value, index), `${name}[${index}]`);
    } else if (value instanceof Dict && mapping) {
      for (const [key, item] of value.entries()) {
        const field = Object.entries(mapping.properties ?? {}).find(([known]) => known === key)?.[1];
        const here = this.at(value, key);
        if (field) this.check(field, item, here, key as string);
        else this.about(here, () => checkShape({ ...mapping, required: [] }, new Dict([key, item])));
      }
    }
    this.about(at, () => checkShape(shape, value, name));
  }

  private spanOf({ start, end }: Extent): TestSpan {
    const last = this.lines.positionOf(end);
    const until = end > start ? { end_line: last.line, end_column: last.column } : {};
    return { path: this.path, ...this.lines.positionOf(start), ...until };
  }
}

function fits(shape: Shape, value: Value): boolean {
  try {
    checkShape(shape, value);
    return true;
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    return false;
  }
}
