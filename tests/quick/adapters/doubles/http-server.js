// The smallest server that the `http` adapter can start. Its version shows its environment.
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'

const stores = {}
const routes = {
  '/about': () => ({ name: 'double', version: process.env.OPENAI_BASE_URL }),
  '/add': ({ scope, session }) => {
    stores[scope.id] = [...(stores[scope.id] ?? []), ...session.turns]
  },
  '/search': ({ scope, query }) => {
    if (query.text !== 'crash') return { memories: stores[scope.id]?.slice(0, query.topK) ?? null }
    console.error('out of memory')
    process.exit(3)
  },
}

if (process.env.STUBBORN) process.on('SIGTERM', () => {})
createServer(async (request, response) => {
  const route = routes[request.url]
  const body = request.method === 'POST' ? await json(request) : undefined
  response.writeHead(route ? 200 : 404).end(JSON.stringify(route?.(body)))
}).listen(process.env.PORT, '127.0.0.1')
