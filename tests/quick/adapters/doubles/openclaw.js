// Stands in for the `openclaw` program, with its three memory backends. As the real one does, it
// keeps its index on disk and reports a failing embedder inside a success.
import { randomUUID } from 'node:crypto'
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { dirname, join } from 'node:path'
import { json } from 'node:stream/consumers'

const { env } = process
const filledIn = (text) => text.replace(/\$\{(\w+)\}/g, (_, name) => env[name])
const config = JSON.parse(filledIn(readFileSync(env.OPENCLAW_CONFIG_PATH, 'utf8')))
const backend = config.plugins.slots.memory
const plugin = config.plugins.entries[backend].config
const embedder = plugin.embedding ?? config.memory.search.remote
const indexFile = plugin.dbPath
  ? join(plugin.dbPath, 'rows.json')
  : join(env.OPENCLAW_STATE_DIR, 'agents', 'main', 'agent', 'openclaw-agent.sqlite')

const readRows = () => (existsSync(indexFile) ? JSON.parse(readFileSync(indexFile, 'utf8')) : [])

function writeRows(rows) {
  mkdirSync(dirname(indexFile), { recursive: true })
  writeFileSync(indexFile, JSON.stringify(rows))
}

/** The test's model server also learns what this process was given. */
async function callModel({ baseUrl, baseURL = baseUrl }, input) {
  const body = JSON.stringify({ input, config, env, pid: process.pid })
  const response = await fetch(baseURL, { method: 'POST', body })
  if (!response.ok) throw new Error(`the model answered ${response.status}`)
}

const wordsOf = (text) => text.toLowerCase().match(/\w+/g) ?? []

async function search(query, limit) {
  await callModel(embedder, query)
  const asked = new Set(wordsOf(query))
  return readRows()
    .map((row) => ({ ...row, score: wordsOf(row.text).filter((word) => asked.has(word)).length }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .slice(0, limit)
}

const TOOLS = {
  async memory_search({ query, maxResults = 6 }) {
    const hits = await search(query, maxResults)
    return { results: hits.map(({ text, ...hit }) => ({ ...hit, snippet: text.slice(0, 20) })) }
  },
  async memory_recall({ query, limit = 5, includeFullText }) {
    const isCut = backend === 'memory-lancedb-pro' && !includeFullText
    const memories = await search(query, isCut ? Math.min(limit, 6) : limit)
    return memories.length > 0 ? { count: memories.length, memories } : { count: 0 }
  },
  async memory_store({ text }) {
    await callModel(embedder, text)
    if (readRows().some((row) => row.text === text)) return { action: 'duplicate' }
    const id = randomUUID()
    writeRows([...readRows(), { id, text }])
    return { action: 'created', id }
  },
}

const ROUTES = {
  async '/tools/invoke'({ tool, args }) {
    if (!config.tools.allow.includes(tool) || plugin.embedding?.model === 'unloadable') {
      return [404, { ok: false, error: { type: 'not_found' } }]
    }
    const details = await TOOLS[tool](args).catch((error) => ({ error: error.message }))
    return [200, { ok: true, result: { details } }]
  },
  async '/v1/responses'({ model, input }, headers) {
    if (model !== 'openclaw/main') return [400, { error: { message: 'no such agent' } }]
    const [hit] = await search(input, 1)
    const text = `${headers['x-openclaw-model'] ?? config.agents.defaults.model.primary}: ${hit?.text}`
    const usage = { input_tokens: 7, output_tokens: 3 }
    return [200, { status: 'completed', output: [{ content: [{ text }] }], usage }]
  },
}

async function answer(request) {
  if (request.url === '/readyz') return [200, {}]
  if (request.headers.authorization !== `Bearer ${config.gateway.auth.token}`) return [401, {}]
  return ROUTES[request.url](await json(request), request.headers)
}

const COMMANDS = {
  'gateway run'([, port]) {
    createServer(async (request, response) => {
      const [status, body] = await answer(request).catch(() => [500, { status: 'failed' }])
      response.writeHead(status).end(JSON.stringify(body))
    }).listen(Number(port), '127.0.0.1')
  },
  async 'memory index'() {
    const { workspace } = config.agents.entries.main
    const rows = readdirSync(join(workspace, 'memory')).flatMap((name) => {
      const path = `memory/${name}`
      const lines = readFileSync(join(workspace, path), 'utf8').split('\n')
      return lines.map((text, index) => ({ path, text, startLine: index + 1, endLine: index + 1 }))
    })
    await callModel(embedder, rows)
    writeRows(rows)
  },
  async 'memory-pro import'([file]) {
    const { memories } = JSON.parse(readFileSync(file, 'utf8'))
    const [embedding] = await Promise.allSettled([callModel(embedder, memories)])
    const imported = embedding.status === 'fulfilled' ? memories : []
    writeRows([...readRows(), ...imported])
    const skipped = memories.length - imported.length
    console.log(`Import completed: ${imported.length} imported, ${skipped} skipped`)
  },
}

const [group, command, ...args] = process.argv.slice(2)
await COMMANDS[`${group} ${command}`](args)
