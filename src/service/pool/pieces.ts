/** Bytes as they come from a socket. A fleet's replies only pass through the server, and joining them would take most of its time. */
export type Pieces = readonly Uint8Array[];

export function lengthOf(pieces: Pieces): number {
  return pieces.reduce((sum, piece) => sum + piece.length, 0);
}

/** Copies only if there are several pieces. */
export function whole(pieces: Pieces): Buffer {
  const [first] = pieces;
  return pieces.length === 1 && Buffer.isBuffer(first) ? first : Buffer.concat(pieces);
}

/** Parts of these lengths, without a copy. */
export function cut(pieces: Pieces, lengths: readonly number[]): Pieces[] {
  let [index, offset] = [0, 0];
  return lengths.map((length) => {
    const part: Uint8Array[] = [];
    for (let lacking = length; lacking > 0; ) {
      const next = pieces[index];
      const piece = offset === 0 && next.length <= lacking ? next : next.subarray(offset, offset + lacking);
      part.push(piece);
      lacking -= piece.length;
      offset += piece.length;
      if (offset === next.length) [index, offset] = [index + 1, 0];
    }
    return part;
  });
}

/** Parts of `length`, and a shorter last one. */
export function cutEvery(pieces: Pieces, length: number): Pieces[] {
  const total = lengthOf(pieces);
  const lengths = Array.from({ length: Math.ceil(total / length) }, (_, i) =>
    Math.min(length, total - i * length),
  );
  return cut(pieces, lengths);
}
