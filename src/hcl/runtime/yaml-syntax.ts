/** `yamlencode` and `yamldecode` need libyaml's syntax, which the host hands in. What a scalar means is ours. */

export interface ReadNode {
  readonly kind: 'scalar' | 'seq' | 'map';
  /** Without the prefix `tag:yaml.org,2002:`. Any other tag is `!`. */
  readonly tag: string;
  readonly text: string;
  /** Whether it is a scalar with no quotes, no block header and no tag. */
  readonly plain: boolean;
  /** A mapping's keys and values alternate. */
  readonly children: readonly ReadNode[];
  readonly start: number;
  /** Where its tag is written, or else its start. */
  readonly mark: number;
}

export type WrittenNode =
  | { tag: 'seq' | 'map'; flow: boolean; children: WrittenNode[] }
  | { tag: string; text: string; style: '' | '"' | '|' };

export interface YamlSyntax {
  /** The root of the one document in `text`. Fails with a Fault that has an offset. */
  compose(text: string): ReadNode | undefined;
  /** Whether `compose` failed since two anchors have one name. */
  isRepeatedAnchor(error: Error): boolean;
  emit(root: WrittenNode): string;
}
