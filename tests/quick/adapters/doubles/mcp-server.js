// A memory server on the official SDK. Over stdio, or with PORT over streamable HTTP. With DATA it
// keeps its memories in that file, and with BLIND it ignores the user's id.
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js'
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js'
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js'
import { z } from 'zod'

const { DATA, BLIND, PORT } = process.env
let inMemory = []
const read = () => (DATA && existsSync(DATA) ? JSON.parse(readFileSync(DATA, 'utf8')) : inMemory)
const say = (text) => ({ content: [{ type: 'text', text }] })
const user_id = z.string().optional()

function write(memories) {
  inMemory = memories
  if (DATA) writeFileSync(DATA, JSON.stringify(memories))
  return say('Done.')
}

function search({ query, limit, user_id }) {
  if (query === 'crash') process.exit(3)
  if (query === 'throw') throw new Error('The index is locked.')
  if (query === 'excuse') return say('# Search failed')
  const shared = ({ content }) => query.split(/\W/).filter((word) => content.includes(word)).length
  const own = read().filter((memory) => BLIND || memory.user_id === user_id)
  return say(JSON.stringify({ results: own.sort((a, b) => shared(b) - shared(a)).slice(0, limit) }))
}

function connect(transport) {
  const server = new McpServer({ name: 'double', version: '1.0' })
  server.tool('add_memory', { content: z.string(), title: z.string(), user_id }, (memory) =>
    write([...read(), memory]),
  )
  server.tool('search_memory', { query: z.string(), limit: z.number(), user_id }, search)
  server.tool('forget', { user_id }, (given) =>
    write(read().filter((memory) => memory.user_id !== given.user_id)),
  )
  return server.connect(transport)
}

console.log('A banner that is no message')
if (PORT) {
  createServer(async (request, response) => {
    if (request.headers.authorization !== 'Bearer open') return response.writeHead(401).end()
    const transport = new StreamableHTTPServerTransport({})
    await connect(transport)
    await transport.handleRequest(request, response)
  }).listen(PORT, '127.0.0.1')
} else {
  await connect(new StdioServerTransport())
}
