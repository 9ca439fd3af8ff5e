/** The states and the pillar often have files of one path. */
export interface Located {
  readonly root: 'states' | 'pillar';
  readonly file: string;
  /** Only where an earlier saltenv has another file of that path. */
  readonly saltenv?: string;
}

export function keyOf({ root, file, saltenv = '' }: Located): string {
  return `${root} ${file} ${saltenv}`;
}
