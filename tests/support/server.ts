import { createServer } from 'node:http'
import { onTestFinished } from 'vitest'

/** Serves on loopback until `close` is called. */
export async function listen(handler, port = 0) {
  const server = createServer(handler)
  await new Promise((resolve) => server.listen(port, '127.0.0.1', resolve))
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    close() {
      server.closeAllConnections()
      return new Promise((resolve) => server.close(resolve))
    },
  }
}

/** Serves on loopback until the current test ends. */
export async function serve(handler) {
  const server = await listen(handler)
  onTestFinished(server.close)
  return server
}

export async function readBody(request) {
  return Buffer.concat(await request.toArray()).toString()
}

export function sendJson(response, status, body, headers = {}) {
  response.writeHead(status, { 'content-type': 'application/json', ...headers })
  response.end(JSON.stringify(body))
}
