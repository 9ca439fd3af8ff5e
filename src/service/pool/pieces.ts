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
      const piece = pieces[index].subarray(offset, offset + lacking);
      part.push(piece);
      lacking -= piece.length;
      offset += piece.length;
      if (offset === pieces[index].length) [index, offset] = [index + 1, 0];
    }
    return part;
  });
}
