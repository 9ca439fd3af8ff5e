// The yardstick for cache hits: a route that takes the body unparsed, logs nothing and sends fixed bytes.
import { readFileSync } from 'node:fs';
import fastify from 'fastify';

const bytes = readFileSync(process.argv[2]);
const app = fastify();
app.addContentTypeParser('application/json', { parseAs: 'buffer' }, (_request, body, done) =>
  done(null, body),
);
app.post('/states', (_request, reply) => reply.type('application/json').send(bytes));
console.log(await app.listen({ host: '127.0.0.1', port: 0 }));
