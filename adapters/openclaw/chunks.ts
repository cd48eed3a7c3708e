import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import type { Call, Memory, Session } from '../../src/kit.ts'
import { AGENT } from './config.ts'
import type { Homes } from './home.ts'
import { excerptOf, indexNotes, noteOf } from './notes.ts'
import type { Setup } from './setup.ts'

// OpenClaw's Node.js has SQLite built in, which Node.js 20 has not.
const QUERY_TO_FILE = `
const [file, query, target] = process.argv.slice(1)
const database = new (require('node:sqlite').DatabaseSync)(file, { readOnly: true })
require('node:fs').writeFileSync(target, JSON.stringify(database.prepare(query).all()))
`

const rows = z.array(
  z.object({ path: z.string(), startLine: z.number(), endLine: z.number(), text: z.string() }),
)

/** Where memory-core keeps its index, from the home folder. */
export function indexOf({ isLegacy }: Setup): { file: string; table: string } {
  return isLegacy
    ? { file: join('state', 'memory', `${AGENT}.sqlite`), table: 'chunks' }
    : {
        file: join('state', 'agents', AGENT, 'agent', 'openclaw-agent.sqlite'),
        table: 'memory_index_chunks',
      }
}

/** The chunks that memory-core makes of the sessions, read from an index built for the purpose. */
export async function chunksOf(
  sessions: Session[],
  { setup, homes }: { setup: Setup; homes: Homes },
  call: Call,
): Promise<Memory[]> {
  const notes = sessions.map(noteOf)
  const home = homes.create({ backend: 'memory-core', pluginPath: undefined })
  try {
    await indexNotes(home, notes, call)
    const { file, table } = indexOf(setup)
    const columns = 'path, start_line AS startLine, end_line AS endLine, text'
    const query = `SELECT ${columns} FROM ${table} ORDER BY start_line, rowid`
    await home.script(QUERY_TO_FILE, [file, query, 'chunks.json'], call)
    const chunks = rows.parse(JSON.parse(readFileSync(join(home.folder, 'chunks.json'), 'utf8')))
    return notes.flatMap((note) =>
      chunks
        .filter(({ path }) => path === note.path)
        .map((chunk) => ({ ...excerptOf(note, chunk), text: chunk.text })),
    )
  } finally {
    await home.remove()
  }
}
