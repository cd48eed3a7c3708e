import { existsSync, statSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { SHORTENED_NAME, splits, type Tier } from '../../datasets/catalogue/beam.ts'
import type { LoadContext } from '../../src/contract/benchmark.ts'
import { readItems } from '../../src/data/items.ts'
import { listFiles } from '../../src/data/paths.ts'
import { explaining } from '../../src/support/disk.ts'
import { UserError } from '../../src/support/errors.ts'
import { type ChatSource, openChatFile } from './chat.ts'
import { questionsSchema } from './questions.ts'
import { chatsInRows } from './rows.ts'
import { tierIn } from './tiers.ts'

const CONVERTED_ROWS = '**/beam_{100k,500k,1m,10m,10m_10m}.{json,jsonl}'

/**
 * The chats of a user's file or folder, in any of upstream's formats. Where files are named after
 * the `wanted` tiers, those of other tiers are not read.
 */
export async function chatsAt(
  path: string,
  cacheDir: string,
  wanted: Tier[],
): Promise<ChatSource[]> {
  if (!explaining(path, () => statSync(path)).isDirectory()) {
    const isPartOfChat = FOLDER_FILES.includes(basename(path))
    return isPartOfChat ? [chatInFolder(chatFolderOf(path), cacheDir)] : chatsInRows(path, cacheDir)
  }
  const folders = await findChatFolders(path)
  if (folders.length > 0) return folders.map((folder) => chatInFolder(folder, cacheDir))
  for (const pattern of ['**/*.parquet', CONVERTED_ROWS]) {
    const files = (await listFiles(path, [pattern])).map((file) => join(path, file))
    const needed = files.filter((file) => {
      const tier = tierIn(basename(file))
      return !tier || wanted.includes(tier)
    })
    const hasWanted = needed.some((file) => tierIn(basename(file)))
    if (files.length > 0) return chatsInFiles(hasWanted ? needed : files, cacheDir)
  }
  throw new UserError(
    `${path} holds no BEAM chats. Name a Parquet file, or a folder with <id>/chat.json and ` +
      '<id>/probing_questions/probing_questions.json.',
  )
}

/** The pinned Parquet files if they are on disk, else the user's own copy, else a download. */
export async function chatsOfTier(tier: Tier, context: LoadContext): Promise<ChatSource[]> {
  const { files, cacheDir } = context
  const found = await Promise.all(splits[tier].map((file) => files.find(file)))
  const own = found.every(Boolean) ? [] : await ownChats(tier, context)
  if (own.length > 0) return own
  const paths: string[] = []
  for (const file of splits[tier]) paths.push(await files.get(file))
  return (await chatsInFiles(paths, cacheDir)).map((chat) => ({ ...chat, tier }))
}

async function ownChats(tier: Tier, { root, cacheDir }: LoadContext): Promise<ChatSource[]> {
  const folder = join(root, 'datasets')
  if (!existsSync(folder)) return []
  const chats = (await findChatFolders(folder, ['samples']))
    .map((chatFolder) => chatInFolder(chatFolder, cacheDir))
    .filter((chat) => chat.tier === tier)
  if (chats.length > 0) return chats
  const converted = await listFiles(folder, [CONVERTED_ROWS])
  const file = converted.find((path) => tierIn(basename(path)) === tier)
  return file ? chatsInRows(join(folder, file), cacheDir) : []
}

async function chatsInFiles(paths: string[], cacheDir: string): Promise<ChatSource[]> {
  const chats: ChatSource[] = []
  for (const path of paths) chats.push(...(await chatsInRows(path, cacheDir)))
  return chats
}

const CHAT_NAME = 'chat.json'
const QUESTIONS_NAME = 'probing_questions.json'

/** The names of the files that make up a chat in the repository's layout. */
const FOLDER_FILES = [CHAT_NAME, QUESTIONS_NAME]

/** The folders below `root` that hold a chat's questions, as `<tier>/<id>` does upstream. */
async function findChatFolders(root: string, ignore?: string[]): Promise<string[]> {
  const paths = await listFiles(root, [`**/${QUESTIONS_NAME}`], ignore)
  return [...new Set(paths.map((path) => chatFolderOf(join(root, path))))]
}

/** The folder of the chat that one of its files belongs to. */
function chatFolderOf(file: string): string {
  const folder = dirname(resolve(file))
  return basename(folder) === 'probing_questions' ? dirname(folder) : folder
}

function chatInFolder(folder: string, cacheDir: string): ChatSource {
  const shortenedPath = join(folder, SHORTENED_NAME)
  return {
    tier: tierIn(basename(dirname(folder))),
    id: basename(folder),
    path: folder,
    shortenedPath: existsSync(shortenedPath) ? shortenedPath : undefined,
    async open() {
      const { items } = await readItems(questionsPath(folder), questionsSchema)
      return openChatFile(join(folder, CHAT_NAME), items.flat(), cacheDir)
    },
  }
}

function questionsPath(folder: string): string {
  const upstream = join(folder, 'probing_questions', QUESTIONS_NAME)
  const path = [upstream, join(folder, QUESTIONS_NAME)].find((path) => existsSync(path))
  if (path) return path
  throw new UserError(`The chat in ${folder} has no questions. Save them as ${upstream}.`)
}
