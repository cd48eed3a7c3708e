import { randomUUID } from 'node:crypto'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { type Call, CallError, type Memory, type Query, type Session } from '../../src/kit.ts'
import { chunksOf } from './chunks.ts'
import type { Corpus } from './corpus.ts'
import type { Gateway } from './gateway.ts'
import type { Home, Homes } from './home.ts'
import { excerptOf, indexNotes, noteOf, turnsOf } from './notes.ts'
import type { BackendName, Setup } from './setup.ts'

export interface Site {
  setup: Setup
  homes: Homes
  home: Home
  corpus: Corpus
}

interface Backend {
  maxTopK?: number
  /** What the agent may use while it answers. None of them writes. */
  tools: string[]
  /** Adds to the index and to the corpus. The gateway is stopped before and after. */
  index(sessions: Session[], site: Site, call: Call): Promise<void>
  search(query: Query, gateway: Gateway, corpus: Corpus, call: Call): Promise<Memory[]>
}

const found = z.object({
  results: z.array(
    z.object({ path: z.string(), startLine: z.number(), endLine: z.number(), score: z.number() }),
  ),
})
const recalled = z.object({
  count: z.number(),
  memories: z.array(z.object({ id: z.string(), text: z.string(), score: z.number() })).default([]),
})
const stored = z.looseObject({ action: z.string(), id: z.string().optional() })

const core: Backend = {
  maxTopK: 200,
  tools: ['memory_search', 'memory_get'],
  async index(sessions, { home, corpus }, call) {
    const notes = sessions.map((session, index) => noteOf(session, corpus.notes.length + index))
    await indexNotes(home, notes, call)
    corpus.notes = corpus.notes.concat(notes)
  },
  async search({ text, topK }, gateway, { notes }, call) {
    const args = { query: text, maxResults: topK, minScore: 0 }
    const { results } = await gateway.tool('memory_search', args, found, call)
    // A hit's snippet is only the start of its chunk. The agent reads the rest, and so do we.
    return results.map((hit) => {
      const note = notes.find(({ path }) => path === hit.path)
      if (!note) throw new CallError('permanent', `OpenClaw found ${hit.path}, which is no session`)
      return { ...excerptOf(note, hit), id: `${hit.path}:${hit.startLine}`, score: hit.score }
    })
  },
}

const lancedb: Backend = {
  tools: ['memory_recall'],
  async index(sessions, site, call) {
    const rows = await rowsOf(sessions, site, call)
    let duplicates = 0
    await site.home.withGateway(['memory_store'], async (gateway) => {
      for (const row of rows) {
        const reply = await gateway.tool('memory_store', { text: row.text }, stored, call)
        if (reply.action === 'created' && reply.id) site.corpus.rows[reply.id] = row
        else if (/duplicate|already/.test(reply.action)) duplicates += 1
        else
          throw new CallError(
            'permanent',
            `memory-lancedb refused a text: ${JSON.stringify(reply)}`,
          )
      }
    })
    if (duplicates > 0 && site.setup.chunks === 'memory-core') {
      process.emitWarning(
        `memory-lancedb dropped ${duplicates} of ${rows.length} chunks as duplicates.`,
      )
    }
  },
  search: ({ text, topK }, ...rest) => recall({ query: text, limit: topK }, ...rest),
}

const pro: Backend = {
  maxTopK: 20,
  tools: ['memory_recall'],
  async index(sessions, site, call) {
    const rows = (await rowsOf(sessions, site, call)).map((row) => ({ ...row, id: randomUUID() }))
    // A row without an id would be dropped if it resembled an earlier one.
    const memories = rows.map(({ id, text, time }) => ({
      id,
      text,
      timestamp: time && Date.parse(time),
    }))
    writeFileSync(join(site.home.folder, 'import.json'), JSON.stringify({ memories }))
    const output = await site.home.command(['memory-pro', 'import', 'import.json'], call)
    // It exits with 0 even if every row failed.
    if (!output.includes(` ${rows.length} imported, 0 skipped`)) {
      throw new CallError('transient', `memory-lancedb-pro skipped rows: ${output.slice(-500)}`)
    }
    for (const row of rows) site.corpus.rows[row.id] = row
  },
  // Without the full text it gives at most 6 hits.
  search: ({ text, topK }, ...rest) =>
    recall({ query: text, limit: topK, includeFullText: true }, ...rest),
}

export const BACKENDS: Record<BackendName, Backend> = {
  'memory-core': core,
  'memory-lancedb': lancedb,
  'memory-lancedb-pro': pro,
}

async function rowsOf(sessions: Session[], site: Site, call: Call): Promise<Memory[]> {
  return site.setup.chunks === 'turns' ? sessions.flatMap(turnsOf) : chunksOf(sessions, site, call)
}

async function recall(
  args: object,
  gateway: Gateway,
  { rows }: Corpus,
  call: Call,
): Promise<Memory[]> {
  const { memories } = await gateway.tool('memory_recall', args, recalled, call)
  return memories.map((hit) => ({ ...rows[hit.id], ...hit }))
}
