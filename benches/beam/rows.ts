import { createWriteStream, existsSync } from 'node:fs'
import { mkdir, rename, rm } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { z } from 'zod'
import { hashFile } from '../../src/data/checksum.ts'
import { textField } from '../../src/data/fields.ts'
import { indexItems } from '../../src/data/items.ts'
import { parsePythonLiteral } from '../../src/data/python-literal.ts'
import { readBytes, statFile } from '../../src/support/disk.ts'
import { isUserError, messageOf, UserError } from '../../src/support/errors.ts'
import { type ChatSource, chatPartSchema, INDEX_VERSION, outlineOf } from './chat.ts'
import { questionsSchema } from './questions.ts'
import { tierIn } from './tiers.ts'

// The other columns hold the plans that the questions were written from, and are never read.
const rowSchema = z.object({
  conversation_id: textField,
  chat: z.array(chatPartSchema).transform((parts) => parts.flat()),
  probing_questions: z.preprocess(parseIfText, questionsSchema),
})

/** The chats of a Parquet file, or of its rows saved as JSON. */
export async function chatsInRows(path: string, cacheDir: string): Promise<ChatSource[]> {
  const columns = Object.keys(rowSchema.shape)
  const index = await indexItems({
    path: isParquet(path) ? await parquetAsJsonLines(path, columns, cacheDir) : path,
    cacheDir,
    schema: rowSchema,
    version: INDEX_VERSION,
    describe: (row) => ({
      id: row.conversation_id,
      questions: row.probing_questions,
      outline: outlineOf(row.chat, row.probing_questions),
    }),
  })
  return index.entries.map(({ id, questions, outline }, position) => ({
    tier: tierIn(basename(path)),
    id,
    path,
    open: () => ({ questions, outline, batches: () => index.read(position).chat }),
  }))
}

function parseIfText(value: unknown, context: z.RefinementCtx): unknown {
  try {
    return typeof value === 'string' ? parsePythonLiteral(value) : value
  } catch (error) {
    context.addIssue(messageOf(error).replace(/\.$/, ''))
    return z.NEVER
  }
}

const FORMAT_VERSION = 1
const MAGIC = 'PAR1'

function isParquet(path: string): boolean {
  statFile(path)
  return readBytes(path, 0, MAGIC.length).toString('latin1') === MAGIC
}

/**
 * A copy of some columns in the cache, one row a line. Parquet decodes a whole row group to give
 * one row, so this is done once, and later runs read one chat at a time.
 */
async function parquetAsJsonLines(
  path: string,
  columns: string[],
  cacheDir: string,
): Promise<string> {
  const folder = `${FORMAT_VERSION}-${await hashFile(path, cacheDir)}`
  const copy = join(cacheDir, 'indexes', folder, `${basename(path)}.jsonl`)
  if (existsSync(copy)) return copy
  const partial = `${copy}.${crypto.randomUUID()}`
  try {
    await mkdir(dirname(copy), { recursive: true })
    await pipeline(readLines(path, columns), createWriteStream(partial))
    await rename(partial, copy)
    return copy
  } catch (cause) {
    await rm(partial, { force: true }).catch(() => {})
    if (isUserError(cause)) throw cause
    throw new UserError(
      `${path} cannot be unpacked into ${dirname(copy)} (${messageOf(cause)}). ` +
        'Free some space, or set MEMTRIAL_CACHE to a folder that can be written.',
      { cause },
    )
  }
}

async function* readLines(path: string, columns: string[]): AsyncGenerator<string> {
  const parquet = await import('hyparquet')
  try {
    const file = await parquet.asyncBufferFromFile(path)
    const metadata = await parquet.parquetMetadataAsync(file)
    let rowStart = 0
    for (const group of metadata.row_groups) {
      const rowEnd = rowStart + Number(group.num_rows)
      const rows = await parquet.parquetReadObjects({ file, metadata, columns, rowStart, rowEnd })
      for (const row of rows) yield `${JSON.stringify(row, withoutBigInts)}\n`
      rowStart = rowEnd
    }
  } catch (cause) {
    throw new UserError(
      `${path} cannot be read as BEAM's Parquet (${messageOf(cause)}). Download it again, or ` +
        `save the columns ${columns.join(', ')} with Snappy compression or as JSON Lines.`,
      { cause },
    )
  }
}

function withoutBigInts(_key: string, value: unknown): unknown {
  return typeof value === 'bigint' ? Number(value) : value
}
