import { Fault } from '../base/fault.js';

export function badSetting(key: string, problem: string): Fault {
  return new Fault('bad_request', `${key} ${problem}`);
}

export function isMapping(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function textSetting(key: string, value: unknown): string {
  if (!['string', 'number', 'bigint'].includes(typeof value)) throw badSetting(key, 'must be a string');
  const text = String(value);
  if (/[\0\r\n]/.test(text)) throw badSetting(key, 'must be one line of text');
  return text;
}

/** Salt takes any value for a flag, and asks whether it is true to Python. */
export function flagSetting(_key: string, value: unknown): boolean {
  return typeof value === 'object' && value !== null ? Object.keys(value).length > 0 : Boolean(value);
}

export function listSetting(key: string, value: unknown): unknown[] {
  if (value === undefined || value === null) return [];
  if (!Array.isArray(value)) throw badSetting(key, 'must be a list');
  return value;
}

/** A list of strings, or one string standing for a list of one. */
export function textsSetting(key: string, value: unknown): string[] {
  return listSetting(key, typeof value === 'string' ? [value] : value).map((item) => textSetting(key, item));
}

/** A list of strings, or one string with commas. */
export function namesSetting(key: string, value: unknown): string[] {
  return textsSetting(key, typeof value === 'string' ? value.split(',').map((name) => name.trim()) : value);
}
