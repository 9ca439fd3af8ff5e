import { PassThrough } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { Channel } from '../../src/service/pool/channel.js';

const FRAMES = [
  { head: '["é"]', body: [Buffer.from('a body '), Buffer.from('of some length')], status: '1,2' },
  { head: '', body: [] },
];

test.each([1, 3, 8, 11, 1000])('frames arrive whole when the bytes come %i at a time', async (size) => {
  const [sending, receiving] = [new PassThrough(), new PassThrough()];
  const received = [];
  const sender = new Channel(sending, () => {});
  new Channel(receiving, (frame) => received.push(frame));
  sending.on('data', (bytes) => {
    for (let at = 0; at < bytes.length; at += size) receiving.write(bytes.subarray(at, at + size));
  });
  for (const frame of FRAMES) {
    sender.send(frame);
    await nextTurn();
  }
  const joined = (frame) => ({ ...frame, body: Buffer.concat(frame.body) });
  expect(received.map(joined)).toEqual(FRAMES.map(joined));
});
